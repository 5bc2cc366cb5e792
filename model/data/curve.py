"""Target curves such as `2x+1.5` or `sin(3x)/2`: parsed here, never run as Python."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.model.errors import InputError

Formula = Callable[[Any], Any]

FUNCTIONS: dict[str, Formula] = {
    "sin": np.sin, "cos": np.cos, "tanh": np.tanh, "tan": np.tan, "exp": np.exp,
    "log": np.log, "ln": np.log, "sqrt": np.sqrt, "abs": np.abs,
}  # fmt: skip
CONSTANTS = {"pi": math.pi, "e": math.e}
OPERATORS = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
SPELLINGS = str.maketrans({"−": "-", "×": "*", "·": "*", "²": "^2", "³": "^3", "π": "pi"})
NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"
TOKEN = re.compile("|".join([NUMBER, *FUNCTIONS, *CONSTANTS, r"x|[a-z]+|\S"]))
MAX_LENGTH = 200
MAX_BRACKETS = 30


@dataclass(frozen=True, eq=False)
class Curve:
    """y as a function of x."""

    text: str
    formula: Formula

    @classmethod
    def line(cls, slope: float, intercept: float) -> "Curve":
        return cls(f"{slope!r}*x{intercept:+}", lambda x: slope * x + intercept)

    @classmethod
    def parse(cls, text: str) -> "Curve":
        formula = _Parser(text).whole()

        def heights(x: Any) -> Any:
            with np.errstate(all="ignore"):
                return formula(x) + np.zeros_like(x)

        return cls(text, heights)

    def __call__(self, x: NDArray[np.float64]) -> NDArray[np.float64]:
        """The heights at `x`; NaN where the curve has none."""
        heights: NDArray[np.float64] = self.formula(x)
        return heights


def _apply(operation: Callable[..., Any], *operands: Formula) -> Formula:
    return lambda x: operation(*(operand(x) for operand in operands))


class _Parser:
    """Recursive descent, with a method for each level of precedence."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH or text.count("(") > MAX_BRACKETS:
            raise InputError(f"the target is over the limit of {MAX_LENGTH} characters and {MAX_BRACKETS} brackets")
        self.text = text
        plain = re.sub(r"^\s*(y|f\(x\))\s*=", "", text.lower().translate(SPELLINGS)).replace("**", "^")
        self.tokens = ["", *reversed(TOKEN.findall(plain))]

    def whole(self) -> Formula:
        formula = self.sum()
        self.expect("")
        return formula

    def sum(self) -> Formula:
        formula = self.product()
        while self.tokens[-1] in ("+", "-"):
            formula = _apply(OPERATORS[self.tokens.pop()], formula, self.product())
        return formula

    def product(self) -> Formula:
        formula = self.signed()
        while True:
            if self.tokens[-1] in ("*", "/"):
                formula = _apply(OPERATORS[self.tokens.pop()], formula, self.signed())
            elif self.tokens[-1] in ("x", "(", *FUNCTIONS, *CONSTANTS):
                formula = _apply(np.multiply, formula, self.power())
            else:
                return formula

    def signed(self) -> Formula:
        if self.tokens[-1] in ("+", "-"):
            return _apply(np.negative if self.tokens.pop() == "-" else np.positive, self.signed())
        return self.power()

    def power(self) -> Formula:
        formula = self.atom()
        if self.tokens[-1] == "^":
            return _apply(OPERATORS[self.tokens.pop()], formula, self.signed())
        return formula

    def atom(self) -> Formula:
        token = self.tokens.pop()
        if token == "x":
            return lambda x: x
        if token in CONSTANTS or re.fullmatch(NUMBER, token):
            value = CONSTANTS.get(token) or float(token)
            return lambda x: value
        if token in FUNCTIONS:
            self.expect("(")
        elif token != "(":
            self.fail(token)
        inside = self.sum()
        self.expect(")")
        return _apply(FUNCTIONS[token], inside) if token in FUNCTIONS else inside

    def expect(self, wanted: str) -> None:
        if (token := self.tokens.pop()) != wanted:
            self.fail(token)

    def fail(self, token: str) -> NoReturn:
        cause = f"has an unexpected {token!r}" if token else "ends too soon"
        raise InputError(f"the target {self.text!r} {cause}; write y in terms of x, as in 2x+1.5 or sin(3x)/2")
