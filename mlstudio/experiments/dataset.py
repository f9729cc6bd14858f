"""The chosen columns as numbers: which rows can be used, which are held out, and what the classes are."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from mlstudio.caching import cached_property
from mlstudio.data.cells import format_cell, parse_cell
from mlstudio.data.columns import MINUS_SIGNS
from mlstudio.data.dates import first_year_around, with_full_years
from mlstudio.data.doubts import question_about
from mlstudio.data.numerals import parse_number
from mlstudio.data.table import Column, Kind, Table
from mlstudio.engine.calculus import Program
from mlstudio.engine.formula import parse
from mlstudio.engine.terms import Term, check_size, polynomial
from mlstudio.errors import InputError
from mlstudio.experiments.accounts import Account, account_of
from mlstudio.experiments.defaults import MAX_CLASSES, default_features, default_model, default_target
from mlstudio.experiments.experiment import Experiment
from mlstudio.experiments.settings import Fix, Fixable, Phase, Settings, Unanswered
from mlstudio.learn import Array
from mlstudio.learn.shuffle import uniform
from mlstudio.pace import checkpoint
from mlstudio.text import paragraph, tr, tr_later, tr_n
from mlstudio.text.notation import listing, quoted, with_unit

MAX_CELLS = 100_000_000
_UNFIT = {
    "number": tr_later("“{text}” is not a number that “{name}” can take."),
    "date": tr_later("“{text}” is not a date that “{name}” can take."),
    "text": tr_later("“{text}” is not a label that “{name}” can take."),
}


@dataclass(frozen=True, eq=False)
class Variable:
    """A column's usable rows. With `levels`, each value is the position of its label among them."""

    name: str
    kind: Kind
    values: Array
    levels: tuple[str, ...] = ()
    unit: str = ""

    @property
    def title(self) -> str:
        return with_unit(self.name, self.unit)

    @cached_property
    def range(self) -> tuple[float, float]:
        return (float(self.values.min()), float(self.values.max())) if len(self.values) else (0.0, 10.0)

    @cached_property
    def typical(self) -> float:
        """The mean, or the commonest label."""
        if not len(self.values):
            return 0.0
        if self.levels:
            return float(np.bincount(self.values.astype(np.intp)).argmax())
        return float((self.values / len(self.values)).sum())

    def text(self, value: float) -> str:
        return self.levels[round(value)] if self.levels else format_cell(value, self.kind)

    def read(self, text: str) -> float:
        if self.levels:
            return float(_level(text, self))
        in_full = with_full_years(text, first_year_around(*self.range)) if self.kind == "date" else text
        if (value := parse_cell(in_full, self.kind, self.unit)) is None:
            raise InputError(tr(_UNFIT[self.kind], text=text, name=self.name))
        return value


@dataclass(frozen=True, eq=False)
class Dataset:
    table: Table
    settings: Settings
    features: tuple[Variable, ...]
    target: Variable | None
    rows: Array  # Where each used row is in the table.
    skipped: Array
    is_test: Array | None
    notes: tuple[str, ...]
    account: Account

    @property
    def classes(self) -> tuple[str, ...]:
        """With two, the second is the positive class."""
        return self.target.levels if self.target else ()

    @cached_property
    def training(self) -> Array | slice:
        return slice(None) if self.is_test is None else np.flatnonzero(~self.is_test)

    @cached_property
    def held_out(self) -> Array:
        return np.empty(0, np.intp) if self.is_test is None else np.flatnonzero(self.is_test)

    @cached_property
    def training_ranges(self) -> list[tuple[float, float]]:
        if self.is_test is None:
            return [feature.range for feature in self.features]
        return [replace(feature, values=feature.values[self.training]).range for feature in self.features]

    @cached_property
    def numeric(self) -> list[int]:
        return [index for index, feature in enumerate(self.features) if feature.kind != "text"]

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        """Numeric features, then a 0-or-1 column for each label of a text feature, then derived features."""
        names = [self.features[index].name for index in self.numeric]
        names += [f"{self.features[index].name}={self.features[index].levels[level]}" for index, level in self.one_hot]
        return (*names, *self.settings.derived)

    @cached_property
    def one_hot(self) -> list[tuple[int, int]]:
        # The first label is the baseline, which the intercept stands for.
        first = int(self.settings.intercept and self.settings.mode.has_target)
        return [(index, level) for index, f in enumerate(self.features) for level in range(first, len(f.levels))]

    @cached_property
    def _derived(self) -> Program:
        names = [self.features[index].name for index in self.numeric]
        return Program(*(parse(formula, names) for formula in self.settings.derived))

    def inputs(self, values: Sequence[Array]) -> list[Array]:
        """From one array for each feature to one for each of `input_names`."""
        numeric = [values[index] for index in self.numeric]
        one_hot = [(values[index] == level).astype(float) for index, level in self.one_hot]
        return [*numeric, *one_hot, *(np.broadcast_to(x, len(values[0])) for x in self._derived(numeric))]

    def values_of(self, rows: Array | slice) -> list[Array]:
        return [feature.values[rows] for feature in self.features]

    def read_row(self, texts: Sequence[str]) -> list[Array]:
        if len(texts) != len(self.features):
            names = listing([feature.name for feature in self.features])
            raise InputError(
                tr_n(
                    "A new row needs {n:,} value ({names}), not {given}.",
                    "A new row needs {n:,} values ({names}), not {given}.",
                    len(self.features),
                    names=names,
                    given=len(texts),
                )
            )
        return [np.array([feature.read(text)]) for feature, text in zip(self.features, texts, strict=True)]

    def check_size(self, terms: int) -> None:
        check_size(terms)
        if terms * len(self.rows) > MAX_CELLS:
            raise InputError(
                tr(
                    "{rows:,} rows of {terms:,} terms are more than the limit of 100 million numbers. "
                    "Lower the degree or choose fewer features.",
                    rows=len(self.rows),
                    terms=terms,
                )
            )

    def fold(self, is_test: Array | None) -> "Dataset":
        """The training rows alone, split anew."""
        return self._of_rows(self.training, is_test)

    def split(self, training: Array, test: Array) -> "Dataset":
        """Only these rows."""
        return self._of_rows(np.concatenate([training, test]), np.arange(len(training) + len(test)) >= len(training))

    def sample(self, most: int) -> "Dataset":
        """The training rows, or about so many of them at random."""
        rows = np.arange(len(self.rows))[self.training]
        return self._of_rows(rows[uniform(len(rows), 0) * len(rows) < most], None)

    def _of_rows(self, rows: Array | slice, is_test: Array | None) -> "Dataset":
        features = tuple(replace(feature, values=feature.values[rows]) for feature in self.features)
        target = self.target and replace(self.target, values=self.target.values[rows])
        return replace(self, features=features, target=target, rows=self.rows[rows], is_test=is_test)


def dataset_for(experiment: Experiment, earlier: Dataset | None = None) -> Dataset | None:
    """None where the mode has no table. The earlier dataset is reused if it still fits."""
    table, settings = experiment.table, experiment.settings
    if not settings.mode.has_table:
        return None
    if earlier and earlier.table is table and earlier.settings.agrees(settings, Phase.ROWS):
        return earlier
    return select(table, settings)


def select(table: Table, settings: Settings) -> Dataset:
    """Never fails for lack of rows or classes: a half-typed table must still be drawn."""
    columns = [table.column(name) for name in settings.features]
    target = table.column(settings.target) if settings.mode.has_target and table.columns else None
    if not columns and len(table.columns) == 1 and table.origin:
        error = InputError(
            paragraph([tr("There is no feature to learn from, as the table was read as one column."), table.note])
        )
        error.command_line_advice = tr("If it has more, give --separator.")
        raise error
    if not columns:
        raise InputError(tr("There is no feature to learn from. Choose at least one column besides the target."))
    if target in columns:
        raise InputError(tr("“{name}” cannot be both the target and a feature.", name=settings.target))
    if target is not None and target.kind == "text" and settings.mode.predicts_numbers:
        message = tr("“{name}” holds text, and regression predicts a number.", name=target.name)
        raise Fixable(message, tr("Classify instead"), model="logistic")
    usable = np.ones(table.rows, bool)
    for column in [*columns, *([] if target is None else [target])]:
        checkpoint()
        if column.doubt and column.doubt.cause != "missing_code":  # That is easier to answer with the points drawn.
            check_answered(column, table)
        usable &= column.usable
    rows, notes = np.flatnonzero(usable), list[str]()
    some = slice(None) if len(rows) == table.rows else rows
    if target is not None and settings.mode.has_classes:
        _check_classes(target, table)
    features = tuple(_variable(column, some, column.kind == "text", notes) for column in columns)
    outcome = _variable(target, some, settings.mode.has_classes, notes) if target is not None else None
    if outcome and settings.mode.has_classes:
        outcome = _classes(outcome, settings.positive)
    is_test = _test_rows(settings, rows, table.rows) if outcome else None
    skipped = np.flatnonzero(~usable)
    account = account_of(table, settings, skipped)
    return Dataset(
        table,
        settings,
        features,
        outcome,
        rows=rows,
        skipped=skipped,
        is_test=is_test,
        notes=tuple(notes),
        account=account,
    )


def all_terms(dataset: Dataset, degree: int) -> list[Term]:
    """Numeric features are raised to powers; one-hot and derived ones enter once."""
    return polynomial(len(dataset.input_names), range(len(dataset.numeric)), degree)


def check_answered(column: Column, table: Table) -> None:
    if question := question_about(column):
        fixes = []
        for label, answer in question.answers().items():
            with suppress(InputError):
                fixes.append(Fix(label, {}, question.answered(table, answer)))
        raise Unanswered(question.text, fixes, question.command_line_advice)


def _check_classes(target: Column, table: Table) -> None:
    if target.kind != "text" or len(target.texts) <= MAX_CLASSES:
        return
    assert target.codes is not None
    present = np.flatnonzero(np.bincount(target.codes[target.usable]))
    labels = len(present) if len(present) > 2000 else len({_plain(target.texts[code]) for code in present.tolist()})
    if labels <= MAX_CLASSES:
        return
    other = default_target(table, taken=[target.name])
    raise Fixable(
        tr(
            "“{name}” has {labels:,} different labels, too many classes: the limit is {limit}.",
            name=target.name,
            labels=labels,
            limit=MAX_CLASSES,
        ),
        tr("Predict “{name}” instead", name=other),
        tr("Choose another column with --target."),
        target=other,
        model=default_model(table.column(other)),
        features=default_features(table, other),
    )


def _variable(column: Column, rows: Array | slice, as_labels: bool, notes: list[str]) -> Variable:
    checkpoint()
    if not as_labels:
        return Variable(column.name, column.kind, column.numbers[rows], unit=column.unit)
    if column.kind != "text" or column.codes is None:
        values = column.numbers[rows]
        distinct = np.unique(values)
        if len(distinct) > MAX_CLASSES:
            message = tr(
                "“{name}” has {count:,} different numbers, too many to be classes.",
                name=column.name,
                count=len(distinct),
            )
            raise Fixable(message, tr("Use regression"), model="linear")
        levels = tuple(format_cell(value, column.kind) for value in distinct)
        return Variable(column.name, column.kind, np.searchsorted(distinct, values).astype(float), levels)
    codes = column.codes[rows]
    counts = np.bincount(codes, minlength=len(column.texts))
    present = np.flatnonzero(counts)
    if len(present) > 2000:
        raise InputError(
            tr("“{name}” has {count:,} different labels, too many to learn from.", name=column.name, count=len(present))
        )
    spellings: dict[str, list[int]] = {}
    for code in sorted(present.tolist(), key=lambda code: -counts[code]):
        spellings.setdefault(_plain(column.texts[code]), []).append(code)
    position = np.zeros(len(column.texts))
    in_order = _sorted_labels(list(spellings))
    for level, key in enumerate(in_order):
        position[spellings[key]] = level
        if len(spellings[key]) > 1 and len(notes) < 3:
            notes.append(
                tr("{labels} count as one label.", labels=quoted([column.texts[code] for code in spellings[key]]))
            )
    levels = tuple(column.texts[spellings[key][0]] for key in in_order)
    return Variable(column.name, "text", position[codes], levels)


def _sorted_labels(labels: list[str]) -> list[str]:
    """Numbers by their values, and minus before plus, so that the positive class comes last."""
    values = {label: value for label in labels if (value := parse_number(label, "point")) is not None}
    if len(values) == len(labels):
        return sorted(labels, key=values.__getitem__)
    return sorted(labels, key=lambda label: (label not in MINUS_SIGNS, label))


def _classes(target: Variable, positive: str) -> Variable:
    if not positive or len(target.levels) != 2:
        return target
    try:
        is_swapped = _level(positive, target) == 0
    except InputError as error:
        raise Fixable(str(error), tr("Use the usual positive class"), positive="") from None
    return replace(target, values=1 - target.values, levels=target.levels[::-1]) if is_swapped else target


def _plain(label: str) -> str:
    return unicodedata.normalize("NFKC", label.strip()).casefold()


def _level(text: str, variable: Variable) -> int:
    labels = [_plain(level) for level in variable.levels]
    if _plain(text) not in labels:
        raise InputError(
            tr(
                "“{text}” is not a label of “{name}”, which has {labels}.",
                text=text,
                name=variable.name,
                labels=quoted(variable.levels),
            )
        )
    return labels.index(_plain(text))


def _test_rows(settings: Settings, rows: Array, table_rows: int) -> Array | None:
    if settings.holdout == "none" or len(rows) < 2:
        return None
    wanted = min(max(round(len(rows) * settings.test_share), 1), len(rows) - 1)
    if settings.holdout == "picked":
        is_test = np.isin(rows, settings.picked)
        return is_test if is_test.any() else None
    # Each row of the table has its own luck, so that adding a point does not deal the others again.
    order = -rows if settings.holdout == "last" else uniform(table_rows, settings.seed, 1 << 20)[rows]
    return np.asarray(order <= np.partition(order, wanted - 1)[wanted - 1])
