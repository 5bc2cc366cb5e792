"""Paths as people type, paste and drop them."""

import os
import shlex
import sys
from itertools import islice
from typing import NamedTuple

MOST_ENTRIES = 2000
QUOTES = "'\""


class Entry(NamedTuple):
    path: str
    """A folder's ends in a separator."""
    name: str
    is_folder: bool


def unquoted(text: str) -> str:
    """A terminal quotes a dropped file's path, or puts a backslash before its spaces. An exact name wins over that."""
    text = text.strip()
    if os.path.lexists(text):
        return text
    if sys.platform != "win32" and (text.startswith(tuple(QUOTES)) or "\\" in text):
        for closing in "", text[0]:  # the closing quote may be still to come
            try:
                return " ".join(shlex.split(text + closing))
            except ValueError:
                continue
    return text.strip(QUOTES) if text.startswith(tuple(QUOTES)) else text


def entries(text: str) -> list[Entry]:
    """The files and folders whose path starts with what is typed. Hidden ones show once their dot is typed."""
    folder, start = os.path.split(unquoted(text))
    try:
        with os.scandir(os.path.expanduser(folder) or ".") as listing:
            named = (entry for entry in listing if entry.name.startswith(start) and (start or entry.name[0] != "."))
            found = sorted((entry.name, entry.is_dir()) for entry in islice(named, MOST_ENTRIES))
    except (OSError, ValueError):
        return []
    names = [(name + os.sep if is_folder else name, is_folder) for name, is_folder in found]
    return [Entry(os.path.join(folder, name), name, is_folder) for name, is_folder in names]


def completed(text: str, names: tuple[str, ...] = ()) -> str:
    """The text, as far as all the paths and `names` that start with it agree."""
    candidates = [entry.path for entry in entries(text)] + [name for name in names if name.startswith(text)]
    common = os.path.commonprefix(candidates)  # noqa: RUF071  letter by letter is meant
    return common if len(common) > len(unquoted(text)) else text
