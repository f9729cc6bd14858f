import csv
import shutil
from itertools import product

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlstudio.cli import main
from mlstudio.errors import InputError
from mlstudio.experiments.experiment import Experiment, example
from mlstudio.export.report import write_hand_in
from mlstudio.export.tables import write_columns
from mlstudio.lessons.judging import diagnose, is_right, judge_goal
from mlstudio.lessons.lesson import bundled, open_lesson
from mlstudio.lessons.marking.marks import Marks
from mlstudio.lessons.marking.papers import mark_download
from mlstudio.lessons.marking.table import write_marks
from mlstudio.lessons.marking.tasks import mark_task
from mlstudio.lessons.progress import Progress, Record, load_progress, progress_path
from tests.making import read_hand_in, table_of


def hand_in(path, lesson, name, **records):
    path.parent.mkdir(exist_ok=True)
    records = {title.replace("_", " "): record for title, record in records.items()}
    write_hand_in(path, lesson, Progress(1, lesson.title, records, name=name), {})


# From zeros with α = 0.1, θ is 0.1 × (16, 47) / 3.
@pytest.mark.parametrize(
    ("typed", "is_accepted"),
    [("8/15 47/30", True), ("0,533 1,567", True), ("(0.53, 1.57)", True), ("0.5 1.6", False), ("nan nan", False)],
)
def test_a_number_is_judged_by_its_tolerance(lesson, typed, is_accepted):
    assert is_right(lesson.tasks[1], typed) is is_accepted


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("1.6 4.7", "sum for mean"),
        ("0.5333 1.4422", "θ updated one at a time"),
        ("-5.333 -15.67", "That is the gradient"),
        ("0.5 1.6", "too few digits, or other units"),
        ("0.5333 0.5333", "x left out"),
        ("0.3000 1.2000", "last row only"),
        ("0.5333 1.55", "rounding"),
        ("0.53333 1.60123", ""),
        ("77.7 12.3", ""),
    ],
)
def test_a_wrong_number_is_traced_without_giving_the_answer(lesson, typed, name):
    diagnosis = diagnose(lesson.tasks[1], typed)
    assert diagnosis.name == name
    assert "0.533" not in diagnosis.text


def test_a_goal_is_not_met_by_changing_what_is_locked(lesson):
    task = lesson.tasks[2]
    assert judge_goal(task, task.solution).is_met
    assert "“optimiser”" in judge_goal(task, task.experiment.changed(optimiser="newton")).obstacle
    assert "“start”" in judge_goal(task, task.experiment.changed(start=(0.5, 29 / 14))).obstacle
    assert "“data”" in judge_goal(task, Experiment(example("three-points").table, task.solution.settings)).obstacle


def test_only_a_first_choice_and_an_unshown_answer_earn_marks(lesson):
    choice, number, goal, _ = lesson.tasks
    assert mark_task(choice, Record(attempts=("It converges",))).mark == 1
    assert mark_task(choice, Record(attempts=("It diverges", "It converges"))).mark == 0
    assert mark_task(number, Record(attempts=("1 1", "8/15 47/30"))).mark == 1
    assert mark_task(number, Record(attempts=("1 1",), was_shown=True)).mark == 0
    assert mark_task(goal, Record(was_shown=True)).mark == 0


def test_a_wider_tolerance_rescues_an_attempt_made_before_show_me(lesson, text, tmp_path):
    (path := tmp_path / "wider.lesson").write_text(text.replace("hold = [", "tolerance = '10%'\nhold = ["), "utf-8")
    record = Record(attempts=("0.5 1.6",), was_shown=True)
    assert [mark_task(each.tasks[1], record).mark for each in (lesson, open_lesson(path))] == [0, 1]


def test_a_tolerance_that_admits_a_known_mistake_fails_the_check(text, tmp_path, capsys):
    (path := tmp_path / "lax.lesson").write_text(text.replace("hold = [", "tolerance = '10%'\nhold = ["), "utf-8")
    assert main(["lessons", "--check", str(path)]) == 2
    assert "known mistake: θ updated one at a time" in capsys.readouterr().err


def test_lesson_6_names_the_classic_slip():
    task = next(task for task in open_lesson(bundled()[5]).tasks if task.title == "Back to years")
    assert is_right(task, "-1596.9 0.799") and not is_right(task, "-1603.2 0.799")
    assert diagnose(task, "-1603.2 0.799").name.startswith("scaled θ₀ left out")


def test_every_student_gets_a_row_whatever_they_uploaded(samples, tmp_path):
    lesson, out = tmp_path / "lab.lesson", tmp_path / "marks.csv"
    uploads = {"ana/lab.lesson": "lesson file", "ben/a.mlstudio": "saved project", "cy/.a.pdf": "no answers"}
    for name in ("lab.lesson", "ana/.DS_Store", "dee/Thumbs.db", *uploads):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(samples / "formats" / "version1.lesson", tmp_path / name)
    assert main(["mark", str(tmp_path), "--lesson", str(lesson), "--out", str(out)]) == 0
    rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    assert [row["file"] for row in rows] == [*uploads, "dee"]
    assert all(cause in row["notes"] for row, cause in zip(rows, [*uploads.values(), "empty"], strict=True))


@pytest.mark.parametrize("name", ["a;=1+1;", 'a;"=1+1";', "a\t@x", "a\n-2+3", "a; +1"])
def test_no_separator_makes_a_formula_of_a_name_or_a_label(lesson, tmp_path, name):
    hand_in(tmp_path / "in" / "a.html", lesson, name)
    write_marks(Marks(lesson, mark_download(tmp_path / "in", lesson)), tmp_path / "marks.csv")
    table = table_of(**{"x": [1, 2], name: [name, "b"]})
    write_columns(tmp_path / "table.csv", table.names, table.columns)
    for path, separator in product(tmp_path.glob("*.csv"), ",;\t"):
        with path.open(encoding="utf-8-sig", newline="") as file:
            cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
        assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))]


def test_a_goal_too_slow_to_check_is_left_to_the_lecturer(lesson, tmp_path, monkeypatch):
    hand_in(tmp_path / "a.html", lesson, "A", Faster=Record(reached=lesson.tasks[2].solution.settings))
    monkeypatch.setattr("mlstudio.lessons.time_limit.SECONDS_A_TASK", -1)
    (paper,) = mark_download(tmp_path, lesson)
    assert paper.tasks["Faster"].mark is None and "mark it by hand" in paper.notes[0]


def test_the_first_formats_still_open(lesson, samples, tmp_path):
    shutil.copy(samples / "formats" / "version1-progress.json", progress_path(tmp_path, lesson.title))
    progress = load_progress(progress_path(tmp_path, lesson.title))
    handed = read_hand_in(samples / "formats" / "version1-hand-in.html")
    assert progress.place == 3 and handed.records == progress.records
    assert [mark_task(task, handed.record(task.title)).mark for task in lesson.tasks] == [0, 1, 1, None]


def test_the_second_formats_still_open(lesson, samples):
    progress = load_progress(samples / "formats" / "version2-progress.json")
    handed = read_hand_in(samples / "formats" / "version2-hand-in.html")
    assert (progress.student, list(progress.practice), handed.records) == ("Student B", ["Predict"], progress.records)
    marked = [mark_task(task, handed.record(task.title)) for task in lesson.tasks]
    assert [each.mark for each in marked] == [1, 0, 0, None]
    assert (marked[3].answer, marked[3].remarks) == (
        "Luck.",
        ("after seeing the model answer, changed to: It is round.",),
    )


def test_mark_recomputes_lists_the_damaged_and_keeps_text_as_text(lesson, samples, tmp_path, capsys):
    folder, out, unchanged = tmp_path / "in", tmp_path / "in" / "marks.csv", lesson.tasks[2].experiment.settings
    folder.mkdir()
    page = (samples / "formats" / "version1-hand-in.html").read_text("utf-8")
    (folder / "a.html").write_text(page, "utf-8")
    writing = '@x </script><img src="y">\nsecond line'
    records = {"One_step": Record(attempts=("1.6 4.7",)), "Faster": Record(reached=unchanged)}
    hand_in(folder / "b" / "b.html", lesson, "=1+1", Why=Record(written=writing), **records)
    (folder / "c.html").write_text(page[:-200], "utf-8")
    (folder / "d.html").write_text(page.replace('"version": 1', '"version": 99'), "utf-8")
    (folder / "e.html").write_text(page.replace('"alpha": 1.0', '"alpha": -1.0'), "utf-8")
    (folder / "f.html").write_text(page.replace('"Sample lab"', '"Other lab"'), "utf-8")
    (folder / "Thumbs.db").write_bytes(b"\0")
    out.write_text("from last time")

    assert main(["mark", str(folder), "--lesson", str(samples / "formats" / "version1.lesson"), "--out", str(out)]) == 0
    with out.open(encoding="utf-8-sig", newline="") as file:
        a, b, *damaged = csv.DictReader(file)
    assert (a["name"], a["marks"], a["out of"], a["notes"]) == ("Student A", "2", "4", "1 answer has yet to be read.")
    assert (b["name"], b["marks"], b["4. Why: answer"]) == ("'=1+1", "0", f"'{writing}")
    assert b["3. Faster: remarks"] == "these settings do not meet the goal"
    for row, cause in zip(damaged, ("cut short", "newer", "damaged", "another lesson"), strict=True):
        assert cause in row["notes"] and row["marks"] == ""
    said = capsys.readouterr().out
    assert said.startswith("2 hand-ins marked.\n4 submissions could not be marked.") and "Not marked: c.html" in said
    assert "2. One step: 50%; sum for mean (2 students)" in said
    html = (folder / "b" / "b.html").read_text("utf-8")
    assert html.count("</script>") == 1 and '<img src="y">' not in html and "<b>" not in html


def test_whatever_a_student_types_comes_back_and_can_be_marked(lesson, tmp_path):
    @settings(max_examples=12)
    @given(st.text(max_size=30), st.text("0123456789.,/-e %()^\n<", max_size=20))
    def round_trip(words, number):
        records = {"Predict": Record(attempts=(words,)), "One_step": Record(attempts=(number,))}
        hand_in(tmp_path / "a.html", lesson, words, Why=Record(written=words), **records)
        (paper,) = mark_download(tmp_path, lesson)
        assert (paper.hand_in.name, paper.tasks["Why"].answer) == (words, words)
        assert not any(marked.mark for marked in paper.tasks.values())

    round_trip()


def test_a_hand_in_with_too_many_attempts_is_refused(tmp_path):
    data = msgspec.json.encode(Progress(1, "a", {"b": Record(attempts=("1",) * 1000)}))
    (path := tmp_path / "a.html").write_bytes(
        b'<script type="application/json" id="mlstudio-hand-in">%s</script>' % data
    )
    with pytest.raises(InputError, match="damaged"):
        read_hand_in(path)


def test_the_check_command_ends_with_a_count_or_fails(text, tmp_path, capsys):
    good, bad = tmp_path / "good.lesson", tmp_path / "bad.lesson"
    good.write_text(text, "utf-8")
    bad.write_text(text.replace("steps < 20'", "steps < 0'"), "utf-8")
    assert main(["lessons", "--check", str(good), str(good)]) == 0
    assert capsys.readouterr().out.endswith("2 lessons ok\n")
    assert main(["lessons", "--check", str(bad), str(tmp_path / "absent.lesson"), str(good)]) == 2
    out, error = capsys.readouterr()
    assert "lessons ok" not in out and "bad.lesson, line 46" in error and "2 of 3 lessons failed" in error
