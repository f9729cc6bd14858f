import os
import runpy
import subprocess
import sys
from xml.etree import ElementTree

import msgspec
import pytest
from PySide6.QtGui import QImage

from mlstudio.cli import main
from mlstudio.experiments.experiment import example
from mlstudio.families.pictures.display import Display
from mlstudio.model.project import Project, save_project
from mlstudio.model.workspace import Kept, Workspace


@pytest.fixture
def command(samples, tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "years.csv").write_bytes((samples / "years.csv").read_bytes())
    return lambda words: main(words.split())


def words_in(name):
    return " ".join(text.text.strip() for text in ElementTree.parse(name).iterfind(".//{*}text"))


def test_the_window_needs_no_display_and_leaves_no_trace(samples, tmp_path, own_folders):
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"}
    words = ["plot", samples / "years.csv", "--out", tmp_path / "w.png", "--dark", "--size", "1000x601"]
    done = subprocess.run([sys.executable, "-m", "mlstudio", *words], env=bare, capture_output=True, check=True)
    image = QImage(str(tmp_path / "w.png"))
    assert (image.width(), image.height(), done.stderr) == (1000, 601, b"")
    assert image.pixelColor(2, 300).lightness() < 60
    assert not list(own_folders.iterdir())


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("years.csv --view fit", "price against year  ·  step 140"),
        ("years.csv --view cost --at-step 0", "J = 25.4195"),
        ("years.csv --view surface", "Cost surface"),
        ("--function w^2+b^2 --view contour --steps 3", "step 3"),
    ],
)
def test_each_view(command, options, expected):
    assert command(f"plot {options} --out p.svg --size 700x450") == 0
    assert expected in words_in("p.svg")
    assert ElementTree.parse("p.svg").getroot().get("viewBox") == "0 0 700 450"


def test_a_project_brings_its_kept_runs_and_display(command, tmp_path):
    years = example("years")
    workspace = Workspace(years, (Kept(years.changed(alpha=0.37), 0),))
    save_project(Project(workspace, Display(use_w_and_b=True)), tmp_path / "p.mlstudio")
    assert command("plot p.mlstudio --alpha 0.25 --out p.svg") == 0
    assert all(words in words_in("p.svg") for words in ("0.37", "0.25", "w (year)"))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("plot years.csv --out p.jpg", ".png, .svg, .pdf or .gif"),
        ("plot years.csv --out p.png --at-step 999", "ends at step 140"),
        ("plot years.csv --out p.png --start=1,2,3", "needs 2 numbers"),
        ("plot years.csv --out p.png --model kmeans --view contour", "no cost contours"),
        ("plot years.csv --out p.png --model logistic --solver exact", "no normal equation"),
        ("plot --function w^2 --out p.png --view fit", "no data"),
        ("plot --function w^2 --out p.png --view surface", "two or more"),
        ("fit years.csv --save-predictions years.csv", "would replace the file being read"),
        ("fit years.csv --save-steps a.csv --save-predictions a.csv", "a file of its own"),
        ("fit years.csv --solver exact --save-steps a.csv", "takes no steps"),
    ],
)
def test_refusals(command, words, cause, tmp_path, capsys):
    assert command(words) == 2
    assert cause in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["years.csv"]


@pytest.mark.parametrize("solver", ["gd --save-steps s.csv", "exact"])
def test_fit_saves_and_prints_the_same_as_ever(command, solver, tmp_path, capsys):
    command(f"fit years.csv --json --solver {solver.split()[0]}")
    plain = capsys.readouterr().out
    assert command(f"fit years.csv --json --solver {solver} --save-predictions p.csv --save-script run.py") == 0
    assert capsys.readouterr().out == plain
    assert runpy.run_path("run.py")["coefficients"] == pytest.approx(msgspec.json.decode(plain)["theta"])
    assert len((tmp_path / "p.csv").read_bytes().splitlines()) == 15
    assert (tmp_path / "s.csv").exists() == (solver != "exact")
