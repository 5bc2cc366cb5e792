"""Bytes from the terminal as Textual's events.

Textual's parser names the keys, but is only shown one whole sequence at a time. Left to itself it garbles the keys
that arrive just behind Esc, as they do over a slow link, and turns a sequence that it does not know into key presses.
"""

import re
from codecs import getincrementaldecoder
from collections.abc import Iterable, Iterator

from textual import events
from textual._xterm_parser import XTermParser
from textual.message import Message

PASTE_START, PASTE_END = b"\x1b[200~", b"\x1b[201~"
SEQUENCE = re.compile(rb"\x1b(\[M...|\[\d+\$|\[\[[A-E]|\[(?!M)[0-?]*[ -/]*[@-Z^-~]|O[@-~])", re.S)
UNFINISHED = re.compile(rb"\x1b(\[M.{0,2}|\[\[|\[[0-?]*[ -/]*|O)?\Z", re.S)
ALT_KEY = re.compile(rb"\x1b([^\x1b\x03\x11][\x80-\xbf]*|\x1b[\[O][A-D])")
"""Not with ctrl+c or ctrl+q, which always quit."""
EDITING_CHORDS = (b"\x1bb", b"\x1bf", b"\x1bd", b"\x1b\x7f", b"\x1b\x08")
"""These are pressed in the midst of typing, so they are Alt+key wherever they come."""
ESCAPE_WAIT, SEQUENCE_WAIT, PASTE_WAIT = 0.03, 0.5, 3.0


class KeyStream:
    def __init__(self) -> None:
        self._held, self._held_is_bunched = b"", False
        self._decode = getincrementaldecoder("utf-8")("replace").decode
        self._parser = XTermParser()  # for plain keys, which leave nothing pending in it

    @property
    def patience(self) -> float | None:
        """Seconds to wait for the rest of a sequence before calling `give_up`; None if none is under way."""
        if self._held.startswith(PASTE_START):
            return PASTE_WAIT
        if len(self._held) > 1:
            return SEQUENCE_WAIT
        return ESCAPE_WAIT if self._held else None

    def give_up(self) -> Iterator[Message]:
        held, self._held = self._held, b""
        if held.startswith(PASTE_START):
            yield from self.feed(held + PASTE_END)
        elif len(held) == 2 and not self._held_is_bunched:  # with [ or O
            yield from _with_alt(held[1:])
        elif len(held) <= 2:
            yield events.Key("escape", None)
            yield from self.feed(held[1:])

    def feed(self, data: bytes) -> Iterator[Message]:
        """`data` is one read."""
        # Esc with a key right behind it is Alt+key. But if other keys came first, a slow link has bunched them.
        bunched = bool(self._held)
        if self._held == b"\x1b" and not data.startswith((b"[", b"O")):
            self._held = b""
            yield events.Key("escape", None)
        data = self._held + data
        self._held = b""
        while data:
            if not data.startswith(b"\x1b"):
                typed, escape, rest = data.partition(b"\x1b")
                yield from self._typed(typed)
                data = escape + rest
                bunched = True
            elif data.startswith(PASTE_START):
                if PASTE_END not in data:
                    self._held = data
                    return
                pasted, _, data = data.removeprefix(PASTE_START).partition(PASTE_END)
                yield events.Paste(pasted.decode(errors="replace"))
            elif sequence := SEQUENCE.match(data):
                yield from _named(sequence[0])
                data = data[sequence.end() :]
            elif UNFINISHED.match(data):
                self._held, self._held_is_bunched = data, bunched
                return
            elif (chord := ALT_KEY.match(data)) and (not bunched or chord[0] in EDITING_CHORDS):
                yield from _with_alt(chord[1])
                data = data[chord.end() :]
            else:
                yield events.Key("escape", None)
                data = data[1:]
                bunched = True

    def _typed(self, data: bytes) -> Iterable[Message]:
        text = self._decode(data)
        return self._parser.feed(text) if text else ()


def _named(sequence: bytes) -> list[Message]:
    """Nothing, for a sequence that Textual does not know."""
    known = list(XTermParser().feed(sequence.decode("latin-1")))
    return known if len(known) == 1 else []


def _with_alt(key: bytes) -> list[Message]:
    if key.startswith(b"\x1b"):  # rxvt's Alt+arrow
        return [events.Key(f"alt+{event.key}", None) for event in _named(key) if isinstance(event, events.Key)]
    return _named(b"\x1b" + key) or [events.Key(f"alt+{key.decode(errors='replace')}", None)]
