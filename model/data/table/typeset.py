"""Tables from a problem sheet, in Markdown or LaTeX, as CSV in which each row keeps its line."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

_RULE = re.compile(r"[ \t]*\|?([ \t]*:?-+:?[ \t]*\|)+([ \t]*:?-+:?[ \t]*)?")
_LATEX_ROW = re.compile(r"[^&\n]*(?<!\\)&[^\n]*\\\\")
_LATEX_BODY = re.compile(
    r"\\begin\{(tabular|array)[*x]?\}(?:\[\w\])?(?:\{(?:[^{}]|\{[^{}]*\})*\})+(.*?)\\end\{\1", re.S
)
_LATEX_NOISE = re.compile(r"(?<!\\)%.*|\\(hline|toprule|midrule|bottomrule|c(mid)?(line|rule)\{[^}]*\})|^\s*\[\w+\]")
_DECORATION = re.compile(r"\\(text\w*|math\w*|bm|emph|phantom\{[^}]*\})|\\[,;! ()]|[${}`]|\*\*")
_LOOKED_AT = 20_000


def as_separated(text: bytes) -> tuple[str, bytes] | None:
    """The kind of table, and its rows; or None if it is neither."""
    lines = [line[:2000] for line in text[:_LOOKED_AT].decode(errors="replace").split("\n")]
    if any(_RULE.fullmatch(line) for line in lines[1:]):
        return "Markdown", _as_csv(_markdown_rows(text.decode(errors="replace")))
    if sum(bool(_LATEX_ROW.match(line)) for line in lines) > 1 or any("\\begin{tabular" in line for line in lines):
        return "LaTeX", _as_csv(_latex_rows(text.decode(errors="replace")))
    return None


def _markdown_rows(text: str) -> Iterator[list[str]]:
    """Of the first table: the line above its rule, and those below as far as they have bars."""
    lines = text.split("\n")
    rule = next(number for number, line in enumerate(lines) if number and _RULE.fullmatch(line[:2000]))
    for number, line in enumerate(lines):
        if number > rule and "|" not in line:
            return
        in_table = number == rule - 1 or number > rule
        yield re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|")) if in_table else []


def _latex_rows(text: str) -> Iterator[list[str]]:
    if body := _LATEX_BODY.search(text):
        text = "\n" * text.count("\n", 0, body.start(2)) + body[2]
    for line in text.split("\n"):
        rows = [_LATEX_NOISE.sub("", row) for row in re.split(r"(?<!\\)%", line)[0].split("\\\\")]
        yield from [re.split(r"(?<!\\)&", row) for row in rows if "&" in row] or [[]]


def _as_csv(rows: Iterable[list[str]]) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    for row in rows:
        writer.writerow([re.sub(r"\\([_&%#|])", r"\1", _DECORATION.sub("", cell)).strip() for cell in row])
    return out.getvalue().encode()
