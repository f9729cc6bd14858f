"""The longest run, growth with the number of rows, and memory over a long sitting."""

import gc
import os
import subprocess
import sys
import tracemalloc
from argparse import Namespace
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np

from benchmarks.common import best_times, csv_file, experiment, report, seconds
from benchmarks.window import window_on
from mlstudio.data.read import read_table
from mlstudio.learn.judge import STEP_LIMIT
from mlstudio.model.experiment import for_table
from mlstudio.model.run import train
from mlstudio.model.summary import fit_experiment

MINUTES = float(os.environ.get("SITTING_MINUTES", 1))


def run(options: Namespace) -> None:
    began = perf_counter()
    longest = train(experiment(100, 1, "linear", alpha=1e-6, steps=STEP_LIMIT))
    size = longest.descent.history.kept.rows.base.nbytes / 1e6
    report(
        "10,000,000 steps",
        seconds(perf_counter() - began),
        ratio=f"{size:.0f} MB of history (target 200)",
        is_met=size < 200,
    )
    steps = np.random.default_rng(0).integers(STEP_LIMIT, size=200)
    report(
        "  the slowest of 200 seeks to an exact step",
        seconds(max(best_times(*(partial(longest.frame, s) for s in steps), repeats=1))),
    )

    for model in ("linear", "logistic"):
        (small, small_peak), (large, large_peak) = (
            _file_to_answer(csv_file(options.folder, rows, 2, model)) for rows in (100_000, 1_000_000)
        )
        ratio = f"{large / small:.1f}× the time, {large_peak / small_peak:.1f}× the memory"
        report(
            f"Ten times the rows, {model}, file to answer",
            seconds(large),
            seconds(small),
            ratio,
            max(large / small, large_peak / small_peak) < 12,
        )
    if Path("/proc/self/statm").exists():
        # In a process of its own, where no memory freed by earlier work can hide a leak.
        subprocess.run([sys.executable, "-m", "benchmarks.limits"], check=True)


def _file_to_answer(path: Path) -> tuple[float, int]:
    def work() -> None:
        fit_experiment(for_table(read_table(path)))

    (time,) = best_times(work, repeats=2)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return time, peak


def _sitting() -> None:
    """Edits and play with no pause between them. The first third fills the undo history and the caches."""
    with window_on(experiment(1000, 1, "linear")) as timed:
        intents, sizes, edits = timed.intents, [], 0
        for _ in range(3):
            end = perf_counter() + MINUTES * 20
            while perf_counter() < end:
                edits += 1
                intents.move_point.emit(edits % 1000, {"x1": 20 + edits % 7})
                intents.change.emit({"alpha": 0.05 + edits % 9 / 10, "degree": 1 + edits % 2})
                intents.open_page.emit(("table", "result", "working", "runs")[edits // 50 % 4])
                timed.settled()
                timed.settled(partial(intents.seek.emit, edits % 40))
            gc.collect()
            sizes.append(int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6)
        report(
            f"Memory after each third of {2 * edits:,} edits in {MINUTES:g} min",
            "",
            ratio=", ".join(f"{size:.0f} MB" for size in sizes),
        )


if __name__ == "__main__":
    _sitting()
