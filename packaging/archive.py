"""Finishes what build.spec made: adds the papers, packs it, and holds the Linux bundle to its sizes."""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

from mlstudio import __version__

ROOT = Path(__file__).resolve().parent.parent
DIST = ROOT / "dist"
MOST_UNPACKED, MOST_PACKED = 180, 60  # MB


def finish(folder: Path) -> None:
    """PyInstaller keeps everything but the programs in _internal, where nobody looks."""
    if (licences := folder / "_internal" / "licences").exists():
        licences.rename(folder / "licences")
    shutil.copy(ROOT / "docs" / "labs.md", folder / "README.md")
    if sys.platform == "linux":
        shutil.copytree(ROOT / "packaging" / "linux", folder / "desktop", dirs_exist_ok=True)
        shutil.copy(ROOT / "resources" / "icons" / "app.svg", folder / "desktop" / "mlstudio.svg")


def pack(folder: Path) -> Path:
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    name = DIST / f"mlstudio-{__version__}-{system}-{platform.machine().lower()}"
    if sys.platform == "darwin":  # Only ditto keeps an app's links and signature.
        subprocess.run(["ditto", "-c", "-k", "--keepParent", folder, f"{name}.zip"], check=True)
        return Path(f"{name}.zip")
    return Path(shutil.make_archive(str(name), "zip" if sys.platform == "win32" else "xztar", DIST, folder.name))


def main() -> None:
    folder = DIST / ("ML Studio.app" if sys.platform == "darwin" else "mlstudio")
    if sys.platform != "darwin":
        finish(folder)
    print("Packing...", flush=True)
    archive = pack(folder)
    unpacked = sum(path.lstat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6
    packed = archive.stat().st_size / 1e6
    print(f"dist/{folder.name}: {unpacked:.1f} MB\ndist/{archive.name}: {packed:.1f} MB")
    if sys.platform == "linux" and (unpacked > MOST_UNPACKED or packed > MOST_PACKED):
        sys.exit(f"The bundle must stay within {MOST_UNPACKED} MB, and its archive within {MOST_PACKED} MB.")


if __name__ == "__main__":
    main()
