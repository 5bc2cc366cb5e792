"""One weighted sum, written with as few digits as will still add up by hand."""

import math
from dataclasses import dataclass

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.words import rounded


@dataclass(frozen=True)
class Sum:
    """`terms` holds (index, input, weight) as text, where the bias's index is last; `rest` is for those left out."""

    terms: list[tuple[int, str, str]]
    rest: str
    left_out: int
    total: str

    @classmethod
    def of(cls, inputs: Floats, weights: Floats, total: float, most: int, rough: bool = False) -> "Sum":
        """With over `most` terms, the largest. `total` is the sum as the rule found it."""
        products = inputs * weights
        chosen = np.arange(len(inputs))
        if len(inputs) > most:
            chosen = np.sort(np.argsort(-abs(products), kind="stable")[: max(most - 1, 1)])
        others = float(np.delete(products, chosen).sum())
        for digits in range(2 if rough else 3, 18):
            terms = [(i, rounded(inputs[i], digits), rounded(weights[i], digits)) for i in chosen.tolist()]
            rest = rounded(others, digits)
            by_hand = math.fsum([float(rest), *(float(x) * float(w) for _, x, w in terms)])
            if total == 0 and abs(by_hand) <= 1e-12 * abs(products).sum():
                return cls(terms, rest, len(inputs) - len(terms), "0")
            # What a calculator makes of the digits shown, once that is close to the truth.
            if total != 0 and abs(by_hand - total) <= (0.05 if rough else 0.01) * abs(total):
                exact = rounded(by_hand, 12)
                shown = exact if len(exact.lstrip("-")) < 6 else rounded(by_hand)
                return cls(terms, rest, len(inputs) - len(terms), shown)
        return cls(terms, rest, len(inputs) - len(terms), rounded(total))

    @property
    def text(self) -> str:
        parts = [f"{x}×{w}" for _, x, w in self.terms]
        if self.left_out:
            parts.append(f"{self.rest} ({self.left_out} more)")
        return f"{' + '.join(parts)} = {self.total}"


def digits_to_show(before: Floats, after: Floats) -> int:
    """Enough that the largest change shows to two figures."""
    change = float(abs(after - before).max(initial=0))
    if not 0 < change < math.inf:
        return 3
    return min(max(math.ceil(math.log10(max(float(abs(before).max()), change) / change)) + 2, 3), 9)
