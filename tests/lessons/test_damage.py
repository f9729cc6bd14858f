"""Whatever is in a lesson or a hand-in, it is read or gets a message."""

import json
import re
import tracemalloc

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlstudio.errors import InputError
from mlstudio.experiments.settings import Settings
from mlstudio.lessons.checker import check_lesson
from mlstudio.lessons.format import TaskEntry
from mlstudio.lessons.lesson import open_lesson
from mlstudio.lessons.marking.marks import Marks
from mlstudio.lessons.marking.papers import mark_download
from mlstudio.lessons.marking.table import write_marks
from mlstudio.lessons.progress import Progress, Record
from mlstudio.lessons.source import LessonSource
from tests.making import read_hand_in

EXAMPLES = 60
PAGE = b'<script type="application/json" id="mlstudio-hand-in">%s</script>'
SETTINGS = st.sampled_from([field.name for field in msgspec.structs.fields(Settings)])
WORDS = ["", "x", "y", "auto", "none", "exact", "kmeans", "function", "logistic", "theta", "theta9", "1/0", "9^9^9"]
WORDS += ["cost at step 99999999999", "prediction()", "theta < 1", "cost to 0 digits", "<<theta with k = 0>>", "$$"]
PLAIN = st.sampled_from([*WORDS, 0, 1, 2, -1, 0.5, 1e308, -1e-320, 10**18, 10**30, True, False])
VALUES = PLAIN | st.lists(PLAIN | st.lists(PLAIN, max_size=2), max_size=3)


def test_a_lesson_with_any_value_under_any_key(text):
    head = text.partition("[[task]]")[0] + "[[task]]\ntitle = 'a'\n"
    keys = st.sampled_from(TaskEntry.__struct_fields__) | SETTINGS.map("settings.{}".format)
    kinds = st.sampled_from(["", "kind = 'number'\n", "kind = 'goal'\nsolution.alpha = 0.2\n"])

    @settings(max_examples=EXAMPLES)
    @given(kinds, keys, VALUES)
    def read(kind, key, value):
        found = check_lesson(LessonSource(f"{head}{kind}{key} = {json.dumps(value)}\n", "lab.lesson"), str)
        assert all(re.match(r"lab.lesson, line \d+: ", fault) for fault in found)

    read()


def test_a_fault_is_placed_after_a_table_full_of_brackets():
    text = (
        "format = 1\ntitle = 'a'\ndata = '''\nband,y\n" + "(0 to 5],1\n" * 5000 + "'''\n[[task]]\ntitle = 3\nask = ''"
    )
    with pytest.raises(InputError, match="line 5007: “title” must be text"):
        LessonSource(text, "lab.lesson").entry()


def test_a_hand_in_with_any_value_under_any_key(lesson, tmp_path):
    reached = lesson.tasks[2].solution.settings
    whole = msgspec.json.encode(Progress(1, lesson.title, {"Faster": Record(reached=reached)}))
    places = st.tuples(st.just(0), st.sampled_from(Progress.__struct_fields__))
    places |= st.tuples(st.just(1), st.sampled_from(Record.__struct_fields__)) | st.tuples(st.just(2), SETTINGS)

    @settings(max_examples=EXAMPLES)
    @given(places, VALUES)
    def mark(place, value):
        data, (depth, key) = json.loads(whole), place
        record = data["records"]["Faster"]
        (data, record, record["reached"])[depth][key] = value
        (tmp_path / "a.html").write_bytes(PAGE % json.dumps(data).encode())
        marks = Marks(lesson, mark_download(tmp_path, lesson, [out := tmp_path / "marks.csv"]))
        write_marks(marks, out)
        assert marks.papers[0].tasks or marks.papers[0].notes

    mark()


def test_a_hand_in_with_any_bytes_changed(lesson, tmp_path):
    page = PAGE % msgspec.json.encode(Progress(1, lesson.title, {"One step": Record(attempts=("1 2",))}))

    @settings(max_examples=EXAMPLES)
    @given(st.integers(0, len(page)), st.integers(0, 8), st.binary(max_size=4))
    def mark(place, cut, added):
        (tmp_path / "a.html").write_bytes(page[:place] + added + page[place + cut :])
        (paper,) = mark_download(tmp_path, lesson)
        assert paper.tasks or paper.notes

    mark()


@pytest.mark.parametrize("read", [open_lesson, read_hand_in])
@pytest.mark.parametrize(
    "content",
    [
        b"a = " + b"[" * 50_000,
        b"a = " + b"9" * 50_000,
        PAGE % (b'{"a":' * 50_000),
        b"\xff\xfe\0",
        b"a." * 5000 + b"a = 1",
    ],
    ids=["nested", "long number", "nested answers", "not text", "dotted key"],
)
def test_an_outsize_file_is_refused_in_little_memory(read, content, tmp_path):
    (path := tmp_path / "file").write_bytes(content)
    tracemalloc.start()
    try:
        with pytest.raises(InputError):
            read(path)
        assert tracemalloc.get_traced_memory()[1] < 60 << 20
    finally:
        tracemalloc.stop()
