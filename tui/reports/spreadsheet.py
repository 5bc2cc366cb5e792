"""Text that a spreadsheet shows as it is, and does not run."""

import csv
import io
import re
from collections.abc import Iterable

# Both are also given to Arrow, so they keep to what RE2 knows.
FORMULA = r"^\s*[=+\-@]"
HARMLESS = r"^\s*[+-](?:[.,]?[0-9][0-9.,]*(?:[eE][+-]?[0-9]+)?%?)?\s*$"


def cell(text: str) -> str:
    """The text, behind an apostrophe if it would be taken for a formula. Signed numbers and bare signs stay."""
    return "'" + text if re.match(FORMULA, text) and not re.match(HARMLESS, text) else text


def csv_line(cells: Iterable[object]) -> str:
    out = io.StringIO()
    csv.writer(out).writerow(cells)
    return out.getvalue().removesuffix("\r\n")
