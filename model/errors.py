"""What the model raises when it is given something that it cannot use."""

from collections.abc import Sequence


class InputError(ValueError):
    """Bad input. The message is one line for the user, and names the cause."""


class OneClass(InputError):
    """Random points came out all of one class. Another seed may give two."""


class LabelQuestion(InputError):
    """A table leaves open which column is the label. The app asks; a command prints the message."""

    def __init__(self, message: str, candidates: Sequence[str]) -> None:
        super().__init__(message)
        self.candidates = tuple(candidates)
