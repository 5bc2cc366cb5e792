"""Bytes from the terminal as Textual's events.

Textual's parser names the keys, but is only shown one whole sequence at a time. Left to itself it garbles the keys
that arrive just behind Esc, as they do over a slow link, and turns a sequence that it does not know into key presses.
"""

import re
from codecs import getincrementaldecoder
from collections.abc import Iterator

from textual import events
from textual._xterm_parser import XTermParser
from textual.message import Message

PASTE_START, PASTE_END = b"\x1b[200~", b"\x1b[201~"
SEQUENCE = re.compile(rb"\x1b(\[M...|\[\[[A-E]|\[(?!M)[0-?]*[ -/]*[@-Z^-~]|O[@-~])", re.S)
UNFINISHED = re.compile(rb"\x1b(\[M.{0,2}|\[\[|\[[0-?]*[ -/]*|O)?\Z", re.S)
ESCAPE_WAIT, SEQUENCE_WAIT, PASTE_WAIT = 0.03, 0.5, 3.0


class KeyStream:
    def __init__(self) -> None:
        self._held = b""
        self._decode = getincrementaldecoder("utf-8")("replace").decode

    @property
    def patience(self) -> float | None:
        """Seconds to wait for the rest of a sequence before calling `give_up`; None if none is under way."""
        if self._held.startswith(PASTE_START):
            return PASTE_WAIT
        return None if not self._held else ESCAPE_WAIT if len(self._held) == 1 else SEQUENCE_WAIT

    def give_up(self) -> Iterator[Message]:
        held, self._held = self._held, b""
        if held.startswith(PASTE_START):
            yield from self.feed(held + PASTE_END)
        elif len(held) <= 2:  # Esc, and perhaps the key [ or O
            yield events.Key("escape", None)
            yield from self.feed(held[1:])

    def feed(self, data: bytes) -> Iterator[Message]:
        data, self._held = self._held + data, b""
        while data:
            if not data.startswith(b"\x1b"):
                typed, escape, rest = data.partition(b"\x1b")
                yield from XTermParser().feed(text) if (text := self._decode(typed)) else ()
                data = escape + rest
            elif data.startswith(PASTE_START) and PASTE_END in data:
                pasted, _, data = data[len(PASTE_START) :].partition(PASTE_END)
                yield events.Paste(pasted.decode(errors="replace"))
            elif data.startswith(PASTE_START) or UNFINISHED.match(data):
                self._held = data
                return
            elif sequence := SEQUENCE.match(data):
                known = list(XTermParser().feed(sequence[0].decode("latin-1")))
                yield from known if len(known) == 1 else ()
                data = data[sequence.end() :]
            else:
                yield events.Key("escape", None)
                data = data[1:]
