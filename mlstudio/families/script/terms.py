"""From the features to the matrix X, and from its θ back to the data's units."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from mlstudio.engine.design import Design
from mlstudio.engine.terms import Term
from mlstudio.families.predicting import PredictingProblem
from mlstudio.families.script.data import has_made_inputs
from mlstudio.families.script.python import function, identifiers, listed, unpacked
from mlstudio.families.script.source import source_of
from mlstudio.learn.polynomials import expansion_coefficient
from mlstudio.learn.scaling import SCALINGS, ScalingName


@dataclass(frozen=True)
class Terms:
    problem: PredictingProblem
    design: Design
    scaling: ScalingName
    is_centred: bool

    @property
    def terms(self) -> list[Term]:
        return [term for term in self.design.terms if term]

    @property
    def is_scaled(self) -> bool:
        return bool(self.terms) and (self.scaling != "none" or bool(self.design.left_out.any()))

    @property
    def is_shifted(self) -> bool:
        return self.design.has_intercept and bool(SCALINGS[self.scaling].shift)

    @property
    def has_own_terms(self) -> bool:
        return self.terms != [(index,) for index in range(len(self.design.names))]

    def of(self, rows: str) -> str:
        if self.has_own_terms:
            return f"terms({rows})"
        return self._inputs(rows)

    def matrix_lines(self) -> list[str]:
        """Defines `design`, which turns rows of features into rows of X."""
        if not self.terms:
            return function("def design(rows):", "    return np.ones((len(rows), 1))  # The intercept alone.")
        columns = self.of("rows")
        if self.is_scaled:
            columns = f"({columns} - shift) / spread" if self.is_shifted else f"{columns} / spread"
        if self.design.has_intercept:
            about, columns = (
                "A column of ones for the intercept, then",
                f"np.column_stack([np.ones(len(rows)), {columns}])",
            )
        else:
            about = "There is no intercept, so just"
        about += " the scaled terms." if self.scaling != "none" else " the terms."
        design = function("def design(rows):", f'    """{about}"""', f"    return {columns}")
        return [*self._terms_lines(), *self._scaling_lines(), *design]

    def data_units_lines(self) -> list[str]:
        """Defines `coefficients`."""
        if not self.is_scaled or self.scaling == "none":
            return ["coefficients = theta"]
        lines = ["# Undo the scaling, to get theta in the data's own units."]
        if not self.design.has_intercept:
            return [*lines, "coefficients = theta / spread"]
        of_class = ":, " if self.problem.loss.scores > 1 else ""
        lines += ["coefficients = theta.copy()", f"coefficients[{of_class}1:] /= spread"]
        if self.is_shifted:
            lines.append(f"coefficients[{of_class}0] -= coefficients[{of_class}1:] @ shift")
        if not self.is_centred:
            return lines
        powers = [str([term.count(index) for index in range(len(self.design.names))]) for term in self.design.terms]
        return [
            *lines,
            *source_of(expansion_coefficient),
            "# Undo the centring too. These are the powers of the inputs in each term.",
            *listed("powers = [", powers, "]"),
            "expansion = [[expansion_coefficient(low, high, centre) for low in powers] for high in powers]",
            "coefficients = coefficients @ expansion",
        ]

    def _inputs(self, rows: str) -> str:
        return f"inputs({rows})" if has_made_inputs(self.problem.dataset) else rows

    def _terms_lines(self) -> list[str]:
        if not self.has_own_terms:
            return []
        names, source, lines = identifiers(self.design.names), self._inputs("rows"), []
        if self.is_centred:
            lines = ["", "# Powers are taken about the mean, which makes them less alike and descent faster."]
            lines.append(f"centre = {self._inputs('features')}.mean(axis=0)")
            source = f"({source} - centre)"
        products = [
            " * ".join(names[index] + (f"**{power}" if power > 1 else "") for index, power in Counter(term).items())
            for term in self.terms
        ]
        body = [*unpacked(names, source), *listed("    return np.column_stack([", products, "])")]
        return lines + function("def terms(rows):", *body)

    def _scaling_lines(self) -> list[str]:
        if not self.is_scaled:
            return []
        measure, first = SCALINGS[self.scaling].measure, int(self.design.has_intercept)
        ddof = self.problem.settings.ddof if self.design is self.problem.design else 0
        lines = [*source_of(measure), "# Scaling is measured on the training rows, and applied to every row."]
        lines.append(f"shift, spread = {measure.__name__}({self.of('features')}, ddof={ddof})")
        left_out = self.design.left_out[first:]
        if left_out.any():
            places = np.flatnonzero(left_out).tolist()
            lines.append(f"spread[{places}] = np.inf  # A constant term is left out: this turns it into zeros.")
        if not first and self.scaling != "none":
            X = self.problem.matrix.rows.X
            steady = (self.design.spreads == 1) & ~left_out & np.isclose(X.min(axis=0), X.max(axis=0), 1e-14, 0)
            if steady.any():
                lines.append(f"spread[{np.flatnonzero(steady).tolist()}] = 1  # A constant term is not scaled.")
        return lines
