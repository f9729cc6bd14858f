"""What Check my numbers says, once it knows which explanations give a learner's numbers."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations
from math import floor, log10
from typing import Literal

import numpy as np

from mlstudio.experiments.settings import Fix
from mlstudio.families.check.agreement import Agreement, Explanation
from mlstudio.families.check.other_steps import Stretch
from mlstudio.families.check.own_path import OwnPath, own_path
from mlstudio.families.check.reading import Entry
from mlstudio.families.check.replay import OutOfWork, Recipe, Variant, recipe_of, replayer_of
from mlstudio.learn import Array
from mlstudio.text import paragraph, tr, tr_later, tr_n
from mlstudio.text.notation import listing, number, numbers

Kind = Literal["right", "convention", "mistake", "ambiguous", "unknown"]
_ANSWERS = {
    "cost": tr_later("In this run, the cost at step {step:,} is {value}."),
    "gradient": tr_later("In this run, the gradient at step {step:,} is {value}."),
    "prediction": tr_later("In this run, the prediction at step {step:,} is {value}."),
}
_TELLING = {
    "cost": tr_later("Your cost at step {step:,} would tell them apart."),
    "gradient": tr_later("Your gradient at step {step:,} would tell them apart."),
    "theta": tr_later("Your θ at step {step:,} would tell them apart."),
    "prediction": tr_later("Your prediction at step {step:,} would tell them apart."),
}


@dataclass(frozen=True)
class Finding:
    kind: Kind
    headline: str  # A first sentence that the window sets apart. Only for numbers that are right.
    reasons: str  # Never gives the answer away, so a lesson can show it and ask again.
    mistakes: tuple[str, ...] = ()  # Short names; for a convention, its name.
    first_wrong_step: int | None = None
    answer: str = ""  # A sentence with the run's own number.
    fix: Fix | None = None  # Puts the run under the learner's convention.
    other_step: int | None = None  # The step that the numbers belong to, where it is not the one asked about.
    first_step: int = 0  # That of the first numbers given.
    path: OwnPath | None = None  # For a history.

    @property
    def text(self) -> str:
        return paragraph([self.headline, self.reasons])


class Comparison(Agreement):
    recipe = Recipe()  # The likeliest that gives their numbers, once one is found.

    def finding(self) -> Finding:
        right, units = self.agreement(Recipe())
        shown = self.entries[min(right, len(self.entries) - 1)]
        answers = [self.part(shown, answer) for answer in self.replayer.values(Recipe(), shown.step)]
        self.replayer.renew()
        variants = self.replayer.variants()
        if right == len(self.entries):
            finding = self._right(variants, answers[units], is_in_data_units=units == 1)
        else:
            finding = self._wrong(variants, right, answers)
        self.replayer.renew()
        is_history = len(self.entries) > 1 and (self.some == slice(None) or self.quantity == "cost")
        path = own_path(self.replayer, self.entries, right, self.recipe) if is_history else None
        return replace(finding, answer=self._answer(shown, answers), first_step=self.entries[0].step, path=path)

    def _right(self, variants: list[Variant], answer: Array, is_in_data_units: bool) -> Finding:
        given = [typed for entry in self.entries for typed in entry.numbers]
        notes = [tr("That is in the data's units.")] if is_in_data_units else []
        if len(self.entries) > 1:
            steps = {"count": len(self.entries), "first": self.entries[0].step, "last": self.entries[-1].step}
            headline = tr("All {count:,} steps, from {first:,} to {last:,}, are right to the digits given.", **steps)
            return Finding("right", headline, paragraph(notes))
        gaps = [abs(value - typed.value) for value, typed in zip(answer.tolist(), given, strict=True)]
        if self.is_exact(Recipe()):
            return Finding("right", tr("Exactly right."), paragraph(notes))
        if any(typed.digits == 1 and typed.unit >= 1 and gap > 0.01 for typed, gap in zip(given, gaps, strict=True)):
            return Finding(
                "ambiguous", "", tr("That is too rough to tell right from wrong. Give three or four digits.")
            )
        slips = [(each,) for each in variants if not each.is_convention and "optimum" not in each.changes]
        if max(typed.digits for typed in given) < 3 and (rivals := self.explanations(slips)):
            notes.append(
                tr("So few digits cannot rule out a slip ({slips}): give more to be sure.", slips=_named(rivals))
            )
        return Finding("right", tr("Right, to the digits given."), paragraph(notes))

    def _wrong(self, variants: list[Variant], right: int, answers: list[Array]) -> Finding:
        wrong = self.entries[right]
        found = self.explanations((variant,) for variant in variants)
        is_at_optimum = any(each.changes.get("optimum") == "own" for (each,) in found)
        if self.run.settings.solver == "exact" and is_at_optimum:
            return Finding("right", tr("Right, to the digits given, for the normal equation's θ."), "")
        may_be_rounding = any(wrong.may_be_rounding_of(answer) for answer in answers)
        stretch = None if any("offset" in each.changes for (each,) in found) else self.other_stretch()
        if stretch and (is_at_optimum or not stretch.is_by_chance):
            other = self._other_step(stretch)
            found = [(other,), *((each,) for (each,) in found if each.changes.get("optimum") != "own")]
        found = found or self.pairs(variants) or self.beyond_replay()
        if found:
            return self._explained(found, right, may_be_rounding)
        if stretch and not may_be_rounding:
            text = tr(
                "That is not this run's number at step {step:,}. The run has those digits near step {other:,}, "
                "but it moves so slowly there that this may be chance.",
                step=wrong.step,
                other=stretch.likeliest,
            )
            return Finding("ambiguous", "", text, other_step=stretch.likeliest)
        sentences = self._where_they_part(right) + self._unexplained(wrong, answers)
        return Finding("unknown", "", paragraph(sentences), (), wrong.step)

    def _other_step(self, stretch: Stretch) -> Variant:
        steps = {"step": self.entries[0].step, "first": stretch.first, "last": stretch.last}
        if len(self.entries) > 1:
            text = tr("Your numbers are this run's, but they start at step {first:,}, not at step {step:,}.", **steps)
        elif stretch.is_final:
            text = tr("That is where this run ends up, from step {first:,} on, and not step {step:,}.", **steps)
        elif stretch.first == stretch.last:
            text = tr("That belongs to step {first:,} of this run, not to step {step:,}.", **steps)
        else:
            text = tr("That belongs to steps {first:,} to {last:,} of this run, not to step {step:,}.", **steps)
        explanation = paragraph([text, self.replayer.counting_note()])
        return Variant(tr("another step"), explanation, {"offset": stretch.likeliest - steps["step"]}, True)

    def _explained(self, found: list[Explanation], right: int, may_be_rounding: bool) -> Finding:
        self.replayer.renew()
        if self.digits < 4:
            found = [each for each in found if self.is_exact(recipe_of(*each))] or found
        usual = [each for each in found if not any(variant.is_rare for variant in each)]
        note = ""
        if len(usual) == 1 < len(found) and all(variant.is_convention for variant in usual[0]):
            rare = _named([each for each in found if each not in usual])
            note = tr("A program with a slip ({slips}) can give the same here.", slips=rare)
            note, found = paragraph([note, self._telling(found)]), usual
        first, step = found[0], self.entries[right].step
        names = tuple(dict.fromkeys(variant.name for explanation in found for variant in explanation))
        self.recipe = recipe_of(*first)
        offset = self.recipe.offset
        other_step = self.entries[0].step + offset if offset else None
        finding = Finding("ambiguous", "", "", names, step, fix=_fix_of(first), other_step=other_step)
        needed = 4 if all(any(variant.needs_program for variant in each) for each in found) else 3
        if self.digits < needed and not any(self.is_exact(recipe_of(*explanation)) for explanation in found):
            text = tr(
                "That is not this run's number. It could come from this: {causes}. "
                "But so few digits can match by chance, so give more.",
                causes=_named(found),
            )
            return replace(finding, reasons=text, fix=None)
        sentences, explanation = self._where_they_part(right), _explanation(first)
        if len(found) > 1:
            fix = next(filter(None, map(_fix_of, found)), None)
            return replace(finding, reasons=paragraph(sentences + self._rivals(found)), fix=fix)
        if all(variant.is_convention for variant in first):
            headline = tr("Right, under another convention.")
            if abs(offset) > 1:
                headline = tr("Right, for another step.")
            reasons = paragraph([explanation, self._blow_up(), note])
            return replace(finding, kind="convention", headline=headline, reasons=reasons, first_wrong_step=None)
        if may_be_rounding and len(self.entries) == 1 and not self.is_exact(recipe_of(*first)):
            text = tr(
                "That is close. Rounding along the way could give it, and so could this: {causes}. "
                "More digits would tell them apart.",
                causes=_named(found),
            )
            return replace(finding, reasons=text)
        if len(first) > 1:
            sentences.append(tr("Two things together give these numbers."))
        return replace(finding, kind="mistake", reasons=paragraph([*sentences, explanation]))

    def _blow_up(self) -> str:
        """A convention can make α too large, and then "right" alone would mislead."""
        sizes = np.array([np.abs(entry.values).max() for entry in self.entries])
        if len(sizes) < 3 or sizes[-1] < 1e6 * sizes[:2].max() or not sizes[:2].any():
            return ""
        return tr("But your numbers grow out of all measure, so α is too large for that convention.")

    def _rivals(self, found: list[Explanation]) -> list[str]:
        sentences = [tr("More than one thing gives these numbers: {causes}.", causes=_named(found))]
        if all(variant.is_convention for explanation in found for variant in explanation):
            sentences.append(tr("Each is a convention, not a mistake."))
        sentences.append(self._telling(found))
        if len(found) == 2:
            sentences += [_explanation(found[0]), tr("Or else: {explanation}", explanation=_explanation(found[1]))]
        return sentences

    def _telling(self, found: list[Explanation]) -> str:
        """Which number differs between all of them; or failing that, between any two."""
        recipes, last = [recipe_of(*explanation) for explanation in found[:4]], self.entries[-1].step
        places = [(self.replayer, step) for step in dict.fromkeys([last + 1, last + 2, last + 3, 1, 2, 3])]
        if self.quantity != "theta":
            places += [(replayer_of(self.run, "theta", ()), step) for step in (1, 2, 3)]
        for enough in (all, any):
            for replayer, step in places:
                with suppress(OutOfWork):
                    some = self.some if replayer is self.replayer else slice(None)
                    answers = [values[0][some] for recipe in recipes if (values := replayer.values(recipe, step))]
                    apart = [not np.allclose(*pair, 1e-3, 0, equal_nan=True) for pair in combinations(answers, 2)]
                    if len(answers) == len(recipes) and enough(apart):
                        return tr(_TELLING[replayer.quantity], step=step)
        return tr("More digits, or another step, may tell them apart.")

    def _where_they_part(self, right: int) -> list[str]:
        if len(self.entries) == 1:
            return []
        step = self.entries[right].step
        if not right:
            return [tr("Your numbers first differ at step {step:,}.", step=step)]
        return [
            tr(
                "Your numbers agree with this run's up to step {before:,}, and first differ at step {step:,}.",
                before=self.entries[right - 1].step,
                step=step,
            )
        ]

    def _unexplained(self, entry: Entry, answers: list[Array]) -> list[str]:
        given = entry.values
        if not np.isfinite(given).all():
            return [tr("Your numbers have overflowed, and this run's have not. Check α and the scaling.")]
        with np.errstate(all="ignore"):
            errors = [np.nan_to_num(np.abs(given - answer) / np.abs(answer), nan=0) for answer in answers]
        nearest = min(range(len(answers)), key=lambda unit: errors[unit].max())
        fits = entry.agrees_with(answers[nearest], self.noise).tolist()
        if not np.isfinite(answers[0]).all():
            return [tr("This run's numbers have overflowed by that step, and yours have not. Check α and the scaling.")]
        error = errors[nearest][np.logical_not(fits)].max(initial=0)
        if entry.may_be_rounding_of(answers[nearest]):
            return [tr("Close: only the last digits differ. Rounding along the way could do that, so keep more.")]
        sentences = [tr("None of the usual mistakes gives these numbers.")]
        if self.was_cut_short:
            sentences = [tr("That is not this run's number, and the step is too far on to try every usual mistake.")]
        if 0 < error < 0.005:
            digits = floor(-log10(error))
            sentences.append(
                tr(
                    "About {digits} digits agree, but the gap is too large for a slip in your last digit.",
                    digits=digits,
                )
            )
        if any(fits) and len(fits) == len(names := self.run.problem.parameter_names()):
            off = [name for name, fit in zip(names, fits, strict=True) if not fit]
            sentences.append(
                tr_n(
                    "Everything is right but the entry for {names}.",
                    "Everything is right but the entries for {names}.",
                    len(off),
                    names=listing(off),
                )
            )
        if entry.step > 1 and len(self.entries) == 1:
            return [*sentences, tr("Check step 1 first, or paste every step to find where they part.")]
        return [
            *sentences,
            tr("Check that you have the same rows, settings and start, then follow the Working line by line."),
        ]

    def _answer(self, entry: Entry, answers: list[Array]) -> str:
        digits = min(max(6, *(typed.digits + 1 for typed in entry.numbers if typed.unit), 0), 12)
        value, *others = (_written(answer.tolist(), digits) for answer in answers)
        if others and others[0] != value:
            value = tr("{scaled} scaled, or {own} in the data's units", scaled=value, own=others[0])
        return tr(_ANSWERS.get(self.quantity, self.replayer.theta_answer), step=entry.step, value=value)


def _written(values: Sequence[float], digits: int) -> str:
    if len(values) == 1:
        return number(values[0], digits)
    return numbers(values, digits) if len(values) <= 12 else numbers(values[:12], digits)[:-1] + ", …)"


def _explanation(explanation: Explanation) -> str:
    return paragraph(variant.explanation for variant in explanation)


def _fix_of(explanation: Explanation) -> Fix | None:
    fixes = [variant.fix for variant in explanation if variant.fix]
    if not fixes or not all(variant.is_convention for variant in explanation):
        return None
    changes = {name: value for fix in fixes for name, value in fix.changes.items()}
    return Fix(fixes[0].label if len(fixes) == 1 else tr("Use your conventions"), changes)


def _named(explanations: list[Explanation]) -> str:
    names = [
        tr("{first} with {second}", first=each[0].name, second=each[1].name) if len(each) > 1 else each[0].name
        for each in explanations[:4]
    ]
    return reduce(lambda first, second: tr("{first}, or {second}", first=first, second=second), names)
