"""The options that `fit` and `plot` share, and the experiment that they describe."""

import re
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import fields
from itertools import chain
from pathlib import Path
from typing import Any

from mlstudio.cli.language import command_parser
from mlstudio.data.choices import as_category, with_missing_everywhere
from mlstudio.data.edit import Edit
from mlstudio.data.limits import MAX_SET_ASIDE
from mlstudio.data.read import ReadOptions, read_table
from mlstudio.data.table import Table
from mlstudio.engine.terms import term_name
from mlstudio.errors import InputError
from mlstudio.experiments.dataset import all_terms, dataset_for
from mlstudio.experiments.experiment import Experiment, for_table
from mlstudio.experiments.modes import MODES
from mlstudio.experiments.settings import Settings
from mlstudio.families.registry import FAMILIES, family_of
from mlstudio.learn.activations import ACTIVATIONS
from mlstudio.learn.losses import choose_loss, losses_for
from mlstudio.learn.optimisers import OPTIMISERS
from mlstudio.learn.scaling import SCALINGS
from mlstudio.model.project import is_project, open_project
from mlstudio.text import commas, tr, tr_later
from mlstudio.text.typed import half_width

_NO_SUCH_LINE = {
    "line": tr_later("There is no line {number} to keep or skip: the last is {last}."),
    "row": tr_later("There is no row {number} to keep or skip: the last is {last}."),
    "record": tr_later("There is no record {number} to keep or skip: the last is {last}."),
}


def experiment_parser(command: str, description: str) -> ArgumentParser:
    """An option that is not given is absent, so the defaults stand in Settings alone."""
    parser = command_parser(command, description, argument_default=SUPPRESS)
    parser.add_argument("file", nargs="?", type=Path, default=None, metavar="FILE", help=tr("a table or a project"))

    add = parser.add_argument_group(tr("the model")).add_argument
    of_tables = [model for model, mode in MODES.items() if mode.has_table]
    add("--model", choices=of_tables, help=tr("default: logistic for text or two values"))
    add("--target", metavar="COL", help=tr("a name, or a position from 1 (default: the last column)"))
    add("--features", nargs="+", metavar="COL", help=tr("default: the other numeric columns"))
    add("--positive", metavar="LABEL", help=tr("the positive class (default: the label that sorts last)"))
    add("--degree", type=int, metavar="N", help=tr("all products up to this degree"))
    add("--raw-powers", action="store_true", help=tr("do not centre columns before taking powers"))
    add("--no-intercept", dest="intercept", action="store_false", help=tr("leave out θ₀"))
    add("--derive", dest="derived", action="append", metavar="FORMULA", help=tr("add a feature such as 'log(area)'"))
    add("--drop-term", dest="terms_off", action="append", metavar="TERM", help=tr("leave out a term such as 'a·b'"))
    add("--scaling", choices=SCALINGS, help=tr("default: zscore"))
    add("--ddof", type=int, choices=[0, 1], help=tr("σ divides by m − ddof"))
    add("--loss", choices=losses_for(0), help=tr("for regression (default: squared)"))
    add("--delta", type=float, metavar="δ", help=tr("for Huber loss, in the target's units (default: from the data)"))
    add("--cost", choices=["mean", "sum"], help=tr("default: mean"))
    add("--l2", type=float, metavar="λ", help=tr("the penalty on scaled θ"))
    add("--l1", type=float, metavar="λ", help=tr("the lasso's penalty on scaled θ"))
    add(
        "--function",
        dest="formula",
        metavar="FORMULA",
        help=tr("descend on a function of w and b, or x and y, with no FILE"),
    )
    add("--hidden", type=_counts, metavar="N,N", help=tr("hidden layers, which make the model a network"))
    add("--activation", choices=ACTIVATIONS, help=tr("of the hidden units (default: tanh)"))
    add("--k", type=int, help=tr("the number of clusters (default: 3)"))
    add("--init", choices=["kmeans++", "random"], help=tr("how centres are first placed"))

    add = parser.add_argument_group(tr("training")).add_argument
    add("--solver", choices=["gd", "exact"], help=tr("descent, or the normal equation"))
    add("--optimiser", "--optimizer", choices=OPTIMISERS, help=tr("default: batch, or adam for a network"))
    add("--alpha", type=float, metavar="A", help=tr("the learning rate (default: from the data)"))
    add("--decay", type=float, metavar="D", help=tr("the step from k to k + 1 uses α / (1 + Dk) (default: 0)"))
    add("--beta", type=float, help=tr("for momentum and Adam (default: 0.9)"))
    add("--batch-size", type=int, metavar="N", help=tr("for minibatch (default: 8)"))
    add("--steps", type=int, metavar="N", help=tr("exactly this many (default: until it ends by itself)"))
    add("--epsilon", type=float, metavar="ε", help=tr("stop when the cost falls by less than this"))
    add(
        "--start",
        action="append",
        type=_numbers,
        metavar="V,V",
        help=tr("scaled θ, or one number for all; for k-means, once per centre"),
    )
    add("--seed", type=int, metavar="N", help=tr("for shuffles, test rows, first centres and a network's start"))

    add = parser.add_argument_group(tr("testing and predicting")).add_argument
    add("--holdout", choices=["none", "random", "last"], help=tr("keep some rows out of training"))
    add("--test-share", type=float, metavar="S", help=tr("how many, from 0 to 1 (default: 0.25)"))
    add("--test-rows", dest="picked", nargs="+", type=int, metavar="ROW", help=tr("hold out these data rows, from 1"))
    add("--threshold", type=float, metavar="P", help=tr("the probability at which a row is called positive"))
    add("--predict", action="append", type=_cells, metavar="V,V", help=tr("a new row in the data's units; may repeat"))

    add = parser.add_argument_group(tr("reading the file (each is worked out unless given)")).add_argument
    add("--separator", help=tr("a character, tab or space"))
    add("--decimal", choices=["point", "comma"])
    add("--header-row", type=int, metavar="N", help=tr("the line of the column names, from 1; 0 for none"))
    add("--encoding")
    add("--sheet")
    add("--date-order", choices=["dmy", "mdy"])
    add(
        "--suffixes",
        choices=["multiply", "ignore", "skip"],
        help=tr("how to read 900k, 5%% or 10 b among plain numbers"),
    )
    add("--keep-lines", nargs="+", action="extend", type=_lines, metavar="N", help=tr("read these as rows: 7, or 7-9"))
    add("--skip-lines", nargs="+", action="extend", type=_lines, metavar="N", help=tr("set these aside"))
    add(
        "--missing",
        action="append",
        metavar="VALUE",
        help=tr("it means missing; may repeat; none keeps a suspect number"),
    )
    add("--categorical", action="append", metavar="COL", help=tr("a numeric column is a category; may repeat"))
    return parser


def experiment_from(options: Namespace) -> Experiment:
    given = vars(options)
    changes: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in given.items()
        if name in Settings.__struct_fields__
    }
    if "start" in changes:
        if len(set(map(len, changes["start"]))) > 1:
            raise InputError(tr("Each --start must have the same number of values."))
        if len(changes["start"]) > 1 and "model" in changes and "k" in FAMILIES[changes["model"]].settings:
            changes.setdefault("k", len(changes["start"]))
        changes["start"] = sum(changes["start"], ())
    if "picked" in changes:
        changes |= {"holdout": "picked", "picked": tuple(row - 1 for row in changes["picked"])}
    elif "test_share" in changes:
        changes.setdefault("holdout", "random")
    Settings(**changes)  # Refuse a bad number before reading a large file.

    if "formula" in changes:
        if options.file:
            raise InputError(tr("--function takes no FILE: the function is the whole problem."))
        experiment = Experiment(Table(), Settings(**changes).but(model="function"))
    elif options.file is None:
        raise InputError(tr("Name a data or project file, or give --function."))
    else:
        experiment = _from_file(options.file, given, changes)
    return _checked(experiment, changes)


def _from_file(path: Path, given: dict[str, Any], changes: dict[str, Any]) -> Experiment:
    columns = {name: changes.pop(name) for name in ("model", "target", "features") if name in changes}
    if is_project(path):
        saved = open_project(path).workspace.experiment
        table = _with_choices(saved.table, given)
        chosen = for_table(table, **columns).settings
        experiment = saved.edited(Edit(table, "", is_about_kind=True)) if "categorical" in given else saved
        named = {name: getattr(chosen, name) for name in columns}
        return Experiment(table, experiment.settings).changed(**changes, **named)
    options = {field.name: given[field.name] for field in fields(ReadOptions) if field.name in given}
    for name in options.keys() & {"keep_lines", "skip_lines"}:
        options[name] = frozenset(chain.from_iterable(options[name]))
    reading = ReadOptions(**options)
    table = read_table(path, reading)
    _check_lines(table, reading)
    return for_table(_with_choices(table, given), **columns).changed(**changes)


def _with_choices(table: Table, given: dict[str, Any]) -> Table:
    # "none" goes last, as it settles whatever the other values leave in doubt.
    for value in sorted(given.get("missing", ()), key=lambda value: value.casefold() == "none"):
        table = with_missing_everywhere(table, value)
    for name in given.get("categorical", ()):
        table = table.with_column(as_category(table.column(name)))
    return table


def _check_lines(table: Table, reading: ReadOptions) -> None:
    assert table.origin
    if both := reading.keep_lines & reading.skip_lines:
        raise InputError(tr("Line {line} cannot be both kept and skipped.", line=min(both)))
    last = max(table.origin.lines[-1], *(aside.line for aside in table.origin.set_aside[-1:]), 0)
    if (beyond := max(reading.keep_lines | reading.skip_lines, default=0)) > last:
        raise InputError(tr(_NO_SUCH_LINE[table.origin.word], number=beyond, last=last))


def _checked(experiment: Experiment, changes: dict[str, Any]) -> Experiment:
    """The window cannot ask for these things, and a slip on the command line must not pass unnoticed."""
    settings = experiment.settings
    if changes.get("solver") == "exact" and "solver" not in family_of(settings).settings:
        raise InputError(tr("Only linear regression has a normal equation, so --solver exact does not apply."))
    if "loss" in changes and not settings.mode.predicts_numbers:
        raise InputError(tr("--loss is for regression."))
    knob = choose_loss(0, settings.loss).knob
    if "delta" in changes and not (knob and settings.mode.predicts_numbers):
        raise InputError(tr("--delta is for --loss huber."))
    for name in changes.keys() & {"l1", "decay", "hidden", "activation"} - family_of(settings).settings:
        raise InputError(tr("--{option} does not apply to {model}.", option=name, model=tr(settings.mode.model_title)))
    if max(changes.get("picked", [-1])) >= experiment.table.rows:
        raise InputError(
            tr("--test-rows names a row that does not exist: the table has {rows:,}.", rows=experiment.table.rows)
        )
    if "terms_off" in changes and (dataset := dataset_for(experiment)):
        names = [term_name(term, dataset.input_names) for term in all_terms(dataset, settings.degree)]
        if unknown := set(settings.terms_off) - set(names):
            raise InputError(
                tr("There is no term “{term}”. The terms are: {terms}.", term=min(unknown), terms=commas(names[:40]))
            )
    return experiment


def _lines(text: str) -> range:
    found = re.fullmatch(r"([1-9]\d{0,8})(?:[-–]([1-9]\d{0,8}))?", text)
    lines = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
    if not 0 < len(lines) <= MAX_SET_ASIDE:
        raise ArgumentTypeError(tr("“{text}” is not a line such as 7, or up to a million lines such as 7-9", text=text))
    return lines


def _counts(text: str) -> tuple[int, ...]:
    text = half_width(text)
    if not re.fullmatch(r"[0-9]{1,6}( *, *[0-9]{1,6})*", text):
        raise ArgumentTypeError(tr("“{text}” is not a list of whole numbers, such as 16,16", text=text))
    return tuple(map(int, text.split(",")))


def _cells(text: str) -> tuple[str, ...]:
    return tuple(text.split("," if "," in text else "，"))


def _numbers(text: str) -> tuple[float, ...]:
    try:
        return tuple(float(cell.replace("−", "-")) for cell in _cells(half_width(text)))
    except ValueError:
        raise ArgumentTypeError(tr("“{text}” is not a list of numbers separated by commas", text=text)) from None
