"""`mlstudio [FILE]`: open the window."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from pathlib import Path

from mlstudio import __version__

_OTHERS = """other commands (each has --help):
  mlstudio fit FILE      train with no window
  mlstudio plot FILE     save a picture of the views
  mlstudio lessons       check lesson files
  mlstudio mark FOLDER   mark hand-ins"""


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        "mlstudio",
        description="Watch gradient descent fit your own data.",
        epilog=_OTHERS,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a table, a project or a lesson")
    parser.add_argument("--version", action="version", version=f"ML Studio {__version__}")
    options = parser.parse_args(arguments)

    from mlstudio import app

    return app.run(options.file)
