"""What a student has done, as kept between sittings and as handed in. Only their input is stored, never a mark."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from mlstudio.errors import InputError
from mlstudio.experiments.settings import Settings
from mlstudio.files import replacing
from mlstudio.lessons.source import read_at_most
from mlstudio.text import tr

FORMAT_VERSION = 2
MAX_ATTEMPTS, MAX_ATTEMPT, MAX_WRITTEN, MAX_NAME = 30, 500, 5000, 120
HAND_IN_ID = "mlstudio-hand-in"
MAX_PAGE, _MAX_DATA = 40 << 20, 4 << 20
_Count = Annotated[int, Meta(ge=0, le=1 << 30)]
_Name = Annotated[str, Meta(max_length=MAX_NAME)]
_Writing = Annotated[str, Meta(max_length=MAX_WRITTEN)]


class Record(Struct, frozen=True, omit_defaults=True):
    """One task. It only grows: nothing that a student does takes back an answer, a hint or “Show me”."""

    attempts: Annotated[tuple[Annotated[str, Meta(max_length=MAX_ATTEMPT)], ...], Meta(max_length=MAX_ATTEMPTS)] = ()
    written: _Writing = ""
    first_written: _Writing | None = None  # As it was before the model answer was seen, if it has changed since.
    reached: Settings | None = None  # The settings that met the goal.
    settings: Settings | None = None  # As the student left them, if not as the task set them.
    is_done: bool = False  # Read, or written and handed over.
    was_shown: bool = False  # The student asked for the answer, after all of the attempts.
    was_passed: bool = False  # The student went on to later tasks, which may show the answer, without it.
    hints: _Count = 0
    resets: _Count = 0  # Only in format 1, where Reset erased the record.

    def but(self, **changes: object) -> "Record":
        return msgspec.structs.replace(self, **changes)

    @property
    def has_answer(self) -> bool:
        return bool(self.attempts or self.written or self.reached or self.was_shown or self.was_passed)

    def trying(self, attempt: str) -> "Record":
        """The first attempts matter most, so a long list gives up its last one."""
        return self.but(attempts=(*self.attempts[: MAX_ATTEMPTS - 1], attempt))


class _Versioned(Struct):
    version: int


class Progress(_Versioned):
    lesson: str
    records: dict[str, Record] = {}  # By the task's title.
    place: _Count = 0
    finished: _Count = 0  # Only for the list of lessons.
    name: _Name = ""  # As last handed in.
    edition: str = ""
    outline: tuple[str, ...] = ()
    namesake: Annotated[str, Meta(pattern=r"\A[0-9a-f]{0,8}\Z")] = ""  # Sets its file apart from others of that title.
    student: _Name = ""  # Whose it is. Format 1 did not ask.
    student_id: _Name = ""  # As typed, if the lesson gives each student their own numbers.
    practice: dict[str, Record] = {}  # Finished tasks that are being done again. These earn nothing.

    def but(self, **changes: object) -> "Progress":
        return msgspec.structs.replace(self, **changes)

    def record(self, title: str) -> Record:
        return self.records.get(title, Record())

    def belongs_to(self, student: str) -> bool:
        return _plain(self.student or self.name) == _plain(student)


def plain_id(text: str) -> str:
    """Letter case, spaces and punctuation do not make another ID."""
    return "".join(filter(str.isalnum, _plain(text)))


def _plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def progress_in(title: str, outline: tuple[str, ...], student: str, namesakes: Sequence[Progress]) -> Progress:
    """A corrected copy of a lesson still has half of its questions, and keeps its answers. Any other starts afresh."""

    def shared(progress: Progress) -> int:
        return len(set(progress.outline) & set(outline))

    own = [each for each in namesakes if each.belongs_to(student)]
    copies = [each for each in own if 2 * shared(each) >= min(len(each.outline), len(outline))]
    # Two windows that begin the same lesson for the same student must choose the same file.
    namesake, taken = _short_hash(repr((_plain(student), outline))), {each.namesake for each in namesakes}
    while namesake in taken:
        namesake = _short_hash(namesake)
    found = max(copies, key=shared, default=Progress(FORMAT_VERSION, title, namesake=namesake))
    return found.but(version=FORMAT_VERSION, outline=outline, student=student)


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


def progress_path(folder: Path, title: str, namesake: str = "") -> Path:
    return folder / f"{hashlib.sha256(title.encode()).hexdigest()[:16]}{namesake}.json"


def progress_files(folder: Path, title: str) -> list[Path]:
    return sorted(folder.glob(progress_path(folder, title, "*").name))


def load_progress(path: Path) -> Progress:
    return _decoded(read_at_most(path, _MAX_DATA))


def save_progress(folder: Path, progress: Progress) -> None:
    with replacing(progress_path(folder, progress.lesson, progress.namesake)) as file:
        file.write(msgspec.json.encode(progress))


def hand_in_from(page: bytes) -> Progress:
    """Only the block of data is read. The rest of the page is for people."""
    found = re.search(rb'<script [^<>]{0,80}id="%s"[^<>]{0,80}>([^<]*)</script>' % HAND_IN_ID.encode(), page)
    if not found or len(found[1]) > _MAX_DATA:
        raise InputError(tr("This is not a lesson's hand-in, or it has been cut short: it holds no answers."))
    return _decoded(found[1])


def _decoded(data: bytes) -> Progress:
    try:
        if (version := msgspec.json.decode(data, type=_Versioned).version) <= FORMAT_VERSION:
            return msgspec.json.decode(data, type=Progress)
    except (ValueError, RecursionError, InputError) as error:
        raise InputError(tr("The answers in it are damaged. ({cause})", cause=str(error)[:200])) from error
    raise InputError(
        tr("It was saved by a newer ML Studio (format {version}). Update this one to read it.", version=version)
    )
