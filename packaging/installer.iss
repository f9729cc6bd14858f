; The Windows installer, for Inno Setup 6.3 or newer. After `python run.py bundle`:
;   iscc /DVersion=1.0.0 packaging\installer.iss

[Setup]
AppId=org.mlstudio.studio
AppName=ML Studio
AppVersion={#Version}
DefaultDirName={autopf}\ML Studio
DisableProgramGroupPage=yes
; For the current user, unless the wizard's first question or /ALLUSERS says otherwise.
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog commandline
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
ChangesAssociations=yes
SetupIconFile=..\build\build\app.ico
UninstallDisplayIcon={app}\ML Studio.exe
OutputDir=..\dist
OutputBaseFilename=mlstudio-{#Version}-windows-setup
SolidCompression=yes
WizardStyle=modern

[InstallDelete]
; An older version's libraries must not mix with these.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "..\dist\mlstudio\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\ML Studio"; Filename: "{app}\ML Studio.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.mlstudio"; ValueType: string; ValueData: "MLStudio.project"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\MLStudio.project"; ValueType: string; ValueData: "ML Studio project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\MLStudio.project\DefaultIcon"; ValueType: string; ValueData: "{app}\ML Studio.exe,0"
Root: HKA; Subkey: "Software\Classes\MLStudio.project\shell\open\command"; ValueType: string; ValueData: """{app}\ML Studio.exe"" ""%1"""
Root: HKA; Subkey: "Software\Classes\.lesson"; ValueType: string; ValueData: "MLStudio.lesson"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\MLStudio.lesson"; ValueType: string; ValueData: "ML Studio lesson"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\MLStudio.lesson\DefaultIcon"; ValueType: string; ValueData: "{app}\ML Studio.exe,0"
Root: HKA; Subkey: "Software\Classes\MLStudio.lesson\shell\open\command"; ValueType: string; ValueData: """{app}\ML Studio.exe"" ""%1"""

[Run]
Filename: "{app}\ML Studio.exe"; Description: "Open ML Studio"; Flags: nowait postinstall skipifsilent
