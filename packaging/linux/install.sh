#!/bin/sh
# Puts ML Studio in the menu, and makes it open .mlstudio and .lesson files. The bundle stays where it is.
# As root it does so for every user. `sh install.sh --remove` undoes it.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
if [ "$(id -u)" = 0 ]; then share=/usr/local/share; else share=${XDG_DATA_HOME:-$HOME/.local/share}; fi
entry=$share/applications/mlstudio.desktop
types=$share/mime/packages/mlstudio.xml
icon=$share/icons/hicolor/scalable/apps/mlstudio.svg
mkdir -p "${entry%/*}" "${types%/*}" "${icon%/*}"

if [ "${1:-}" = --remove ]; then
    rm -f "$entry" "$types" "$icon"
    echo "ML Studio is no longer in the menu."
else
    # A desktop entry escapes once for its quotes, and once more for the file.
    program=$(printf %s "${here%/*}/mlstudio" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    { grep -v '^Exec=' "$here/mlstudio.desktop"; printf 'Exec="%s" %%f\n' "$program"; } > "$entry"
    cat "$here/mlstudio.xml" > "$types"
    cat "$here/mlstudio.svg" > "$icon"
    echo "ML Studio is in the menu, under Education."
fi
if command -v update-mime-database > /dev/null; then update-mime-database "$share/mime" 2> /dev/null; fi
if command -v update-desktop-database > /dev/null; then update-desktop-database "$share/applications"; fi
