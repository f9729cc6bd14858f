"""Where the examples, lessons, icons and manual are: inside the package once installed, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "files" if (_PACKAGE / "files").is_dir() else _PACKAGE.parent

RESOURCES = _ROOT / "resources"
MANUAL = _ROOT / "docs"
