"""`mlstudio fit`: train with no window."""

from collections.abc import Iterator

import msgspec

from mlstudio.cli.options import experiment_from, experiment_parser
from mlstudio.model.notation import number, numbers
from mlstudio.model.settings import Settings
from mlstudio.model.summary import Summary, fit_experiment

_FIGURES = {
    "rows_used": "rows used",
    "rows_held_out": "of which held out",
    "alpha": "α",
    "alpha_limit": "α limit",
    "steps": "steps",
    "cost": "cost",
    "best_cost": "best cost",
    "test_cost": "test cost",
    "r_squared": "R²",
    "rmse": "RMSE",
    "test_r_squared": "test R²",
    "test_rmse": "test RMSE",
    "accuracy": "accuracy",
    "test_accuracy": "test accuracy",
}


def main(arguments: list[str]) -> int:
    parser = experiment_parser("fit", "Train a model and print the result.")
    parser.add_argument("--json", action="store_true", default=False, help="print one JSON object")
    options = parser.parse_args(arguments)
    experiment = experiment_from(options)
    summary = fit_experiment(experiment)
    print(msgspec.json.encode(summary).decode() if options.json else "\n".join(_lines(summary, experiment.settings)))
    return 0


def _lines(summary: Summary, settings: Settings) -> Iterator[str]:
    yield from filter(None, [summary.get("reading"), summary["message"]])
    yield ""
    yield from summary.get("equation", [])
    if "centres" in summary:
        yield f"centres in ({', '.join(summary['terms'])})"
        for index, (centre, size) in enumerate(zip(summary["centres"], summary["sizes"], strict=True), 1):
            yield f"  {index}: {numbers(centre, 10)}, size {size:,}"
    elif len(summary.get("classes", ())) <= 2:
        width = max(4, *map(len, summary["terms"]))
        columns = {"θ": summary["theta"]} | ({"scaled θ": summary["theta_scaled"]} if "target" in summary else {})
        yield f"{'term':<{width}}" + "".join(f"{title:>20}" for title in columns)
        for term, *values in zip(summary["terms"], *columns.values(), strict=True):
            yield f"{term:<{width}}" + "".join(f"{number(value, 10):>20}" for value in values)
    yield ""
    yield from (
        f"{name:<18}{number(summary[key], 8)}" for key, name in _FIGURES.items() if summary.get(key) is not None
    )
    answers = summary.get("prediction_texts") or [f"cluster {label}" for label in summary.get("predictions", [])]
    yield from (f"at {', '.join(row)}: {answer}" for row, answer in zip(settings.predict, answers, strict=False))
