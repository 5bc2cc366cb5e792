"""A way to train: a rule, a family, an order, and the numbers that they need."""

from typing import NamedTuple

from perceptron_tui.model.learning.families import Family
from perceptron_tui.model.learning.rules import Rule
from perceptron_tui.model.learning.tuples import Knobs, Order, RuleCode


class Method(NamedTuple):
    rule: Rule
    family: Family
    order: Order
    key: int
    """Of the order's random stream."""
    knobs: Knobs

    @property
    def code(self) -> RuleCode:
        return self.family.code(self.rule)

    @property
    def rescans(self) -> bool:
        """Does each update cost a look at every point?"""
        return self.rule.answer.rescans or self.order.mistakes_only

    def at_rate(self, rate: float) -> "Method":
        return self._replace(knobs=self.knobs._replace(rate=rate))
