"""Points typed in as on a problem sheet: (3,3):+1 (4,3):+1 (1,1):-1"""

import re

import numpy as np

from perceptron_tui.model.data.dataset import Dataset
from perceptron_tui.model.data.examples import SIGNS, numbered_inputs
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.limits import MAX_CLASSES, check_size
from perceptron_tui.model.words import printable
from perceptron_tui.model.written import DASHES, all_written, written

NAME = "typed points"
EXAMPLE = "(3,3):+1 (1,1):-1"
POINT = re.compile(r"[\s,;]*[(\[]([^()\[\]]*)[)\]]\s*(?::|=|->|→)\s*([^\s,;()\[\]]+)")
BRACKETED = re.compile(r"\s*[(\[]\s*[-+−.0-9][^/]*(?:/[0-9.][^/]*)*$")
FILE_ENDING = re.compile(r"\.[a-z]+$")


def is_typed(text: str) -> bool:
    """It opens with a bracket and a number, has slashes only in fractions, and does not end as a file's name does."""
    return bool(BRACKETED.match(text)) and not FILE_ENDING.search(text)


def typed_points(text: str) -> Dataset:
    text = printable(text, " ").rstrip(" ,;")
    rows: list[list[float]] = []
    labels: list[str] = []
    end = 0
    while end < len(text) or not rows:
        where = f"point {len(rows) + 1}"
        if not (found := POINT.match(text, end)):
            raise InputError(f"{where} is {text[end:].strip(' ,;')[:24]!r}, but points are typed as {EXAMPLE}")
        try:
            rows.append([number.value for number in all_written(found[1])])
        except InputError as error:
            raise InputError(f"in {where}, {error}") from None
        if not rows[-1] or len(rows[-1]) != len(rows[0]):
            raise InputError(f"{where} has {len(rows[-1])} inputs, but needs {len(rows[0]) or 'some'}")
        labels.append(found[2].translate(DASHES))
        end = found.end()
    check_size(len(rows), len(rows[0]))
    classes, y = _classes(labels)
    return Dataset(NAME, numbered_inputs(len(rows[0])), classes, np.array(rows), np.array(y, np.int8))


def _meaning(label: str) -> tuple[float, str]:
    """What its spellings share, such as 1, +1 and +. Classes are in this order."""
    number = written({"+": "1", "-": "-1"}.get(label, label))
    return (number.value, "") if number else (np.inf, label.casefold())


def _classes(labels: list[str]) -> tuple[tuple[str, ...], list[int]]:
    """Each is named as it was first typed. One class alone gets the other that goes with it."""
    names = {_meaning(label): label for label in reversed(labels)}
    if len(names) > MAX_CLASSES:
        raise InputError(f"{len(names)} classes are over the limit of {MAX_CLASSES}")
    if len(names) == 1:
        value = next(iter(names))[0]
        if value <= 0:
            names[1.0, ""] = SIGNS[1] if value else "1"
        else:
            names[-1.0, ""] = SIGNS[0] if value == 1 else f"not {labels[0]}"
    order = sorted(names)
    return tuple(names[meaning] for meaning in order), [order.index(_meaning(label)) for label in labels]
