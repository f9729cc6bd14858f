"""Writing a file so that a crash or a full disk never damages the one that was there."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from mlstudio.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """The new content takes the name only once all of it is on the disk."""
    path = path.resolve()
    draft = path.parent / f".{path.name[:60]}.{secrets.token_hex(4)}.part"
    try:
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"“{path.name}” is read-only. Save under another name.")
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # There may be no old file, and memory sticks have no permissions.
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    except OSError as error:
        may_be_in_use = isinstance(error, PermissionError) and os.name == "nt"
        advice = " If it is open in another program, close it there." if may_be_in_use else ""
        raise InputError(f"“{path.name}” could not be written: {error.strerror or error}.{advice}") from error
    finally:
        with suppress(OSError):
            draft.unlink()
