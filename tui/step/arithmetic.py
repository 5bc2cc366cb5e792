"""One weighted sum, written with as few digits as will still add up by hand."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.words import rounded

MOST_TERMS = 24


def factor(number: str) -> str:
    """A negative number in a product has brackets."""
    return f"({number})" if number.startswith("-") else number


class Term(NamedTuple):
    place: int
    """Among the weights, where the bias is last."""
    input: str
    weight: str

    @property
    def product(self) -> float:
        """Of the digits shown."""
        return float(self.input) * float(self.weight)

    @property
    def text(self) -> str:
        return f"{factor(self.input)}×{factor(self.weight)}"


@dataclass(frozen=True)
class Sum:
    """`rest` stands for the terms that are left out."""

    terms: list[Term]
    rest: str
    left_out: int
    total: str
    digits: int

    @classmethod
    def of(cls, inputs: Floats, weights: Floats, total: float, rough: bool = False) -> "Sum":
        """Of very many terms, the largest. `total` is the sum as the rule found it."""
        products = inputs * weights
        chosen = np.sort(np.argsort(-abs(products), kind="stable")[:MOST_TERMS])
        others = float(np.delete(products, chosen).sum())
        left_out = len(inputs) - len(chosen)
        for digits in range(2 if rough else 3, 18):
            terms = [Term(i, rounded(inputs[i], digits), rounded(weights[i], digits)) for i in chosen.tolist()]
            rest = rounded(others, digits)
            by_hand = math.fsum([float(rest), *(term.product for term in terms)])
            if total == 0 and abs(by_hand) <= 1e-12 * abs(products).sum():
                return cls(terms, rest, left_out, "0", digits)
            # What a calculator makes of the digits shown, once that is close to the truth.
            if total != 0 and abs(by_hand - total) <= (0.05 if rough else 0.01) * abs(total):
                exact = rounded(by_hand, 12)
                return cls(terms, rest, left_out, exact if len(exact.lstrip("-")) < 6 else rounded(by_hand), digits)
        return cls(terms, rest, left_out, rounded(total), digits)

    def folded(self, most: int) -> "Sum":
        """In at most so many parts, the largest terms and the rest. The total stays the same."""
        if len(self.terms) + bool(self.left_out) <= most:
            return self
        kept = sorted(sorted(self.terms, key=lambda term: -abs(term.product))[: max(most - 1, 1)])
        others = math.fsum([float(self.rest), *(term.product for term in self.terms if term not in kept)])
        total = abs(float(self.total))
        digits = 3
        while digits < 15 and abs(float(rounded(others, digits)) - others) > 5e-4 * total:
            digits += 1
        left_out = self.left_out + len(self.terms) - len(kept)
        return replace(self, terms=kept, rest=rounded(others, digits), left_out=left_out)

    def left_side(self, spaced: bool = True) -> str:
        plus, minus = (" + ", " - ") if spaced else ("+", "-")
        text = plus.join(term.text for term in self.terms)
        if self.left_out:
            text += f"{minus if self.rest.startswith('-') else plus}{self.rest.lstrip('-')} ({self.left_out} more)"
        return text


def digits_to_show(before: Floats, after: Floats) -> int:
    """Enough that the largest change shows to two figures."""
    change = float(abs(after - before).max(initial=0))
    if not 0 < change < math.inf:
        return 3
    return min(max(math.ceil(math.log10(max(float(abs(before).max()), change) / change)) + 2, 3), 9)
