"""What the user asked to open, before anything is read."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from perceptron_tui.model import settings
from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.settings import GENERATOR_SETTINGS, Settings, read


def random_seed(besides: int = -1) -> int:
    """Short, so that it can be read out to a class; and one whose first line crosses the square, to be seen."""
    from perceptron_tui.model.streams import Stream, uniform

    while True:
        seed = secrets.randbelow(100_000)
        a, b, bias = abs(uniform(seed, Stream.START, 3) * 2 - 1)
        if seed != besides and bias < 0.8 * (a + b):
            return seed


@dataclass(frozen=True)
class Request:
    data: str = ""
    given: Mapping[str, Any] = field(default_factory=dict)
    """The settings that were spelled out; the rest depend on the data."""
    choices: Choices = field(default_factory=Choices)
    test_file: str = ""

    @classmethod
    def of(
        cls, data: str, typed: Mapping[str, Any], textbook: bool = False, choices: Choices | None = None
    ) -> "Request":
        given = (settings.textbook(typed) if textbook else {}) | dict(typed)
        test_file = ""
        try:
            float(typed.get("test", 0))
        except ValueError:
            test_file = str(given.pop("test"))
        return cls(data, {name: read(name, value) for name, value in given.items()}, choices or Choices(), test_file)

    def or_piped(self) -> "Request":
        """With no data named, rows on standard input are the data, unless an option asks for generated points."""
        from perceptron_tui.tui.files.reading import is_piped_in

        is_spoken_for = self.given.keys() & set(GENERATOR_SETTINGS) or "-" in (self.test_file, self.choices.labels)
        return replace(self, data="-") if not self.data and not is_spoken_for and is_piped_in() else self

    def settings(self, defaults: Mapping[str, Any]) -> Settings:
        return Settings(**{"seed": random_seed(), **settings.with_defaults(defaults, self.given)})
