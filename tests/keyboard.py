"""The app with no terminal: press keys, and read the screen."""

import re
import shlex
import time

from perceptron_tui.app import parser_for, request_from
from perceptron_tui.tui import launch
from perceptron_tui.tui.screen import compose


class App:
    def __init__(self, line="--seed 7", size=(80, 24)):
        args = parser_for("").read(shlex.split(line))
        self.session = launch.open_session(request_from(args), args.resume, args.lesson)
        self.session.size = size

    @property
    def run(self):
        return self.session.run

    @property
    def text(self):
        return compose(self.session).text

    @property
    def top(self):
        return self.text.split("\n")[0]

    def pane(self, name):
        compose(self.session)
        return self.session.view.boxes[name].text

    def press(self, keys):
        """Characters, and names in angle brackets: `o0.1<enter>T`."""
        for name, character in re.findall(r"<([a-z][a-z+1]+)>|(.)", keys):
            self.session.press(name or character)
            self.session.finish()
        return self

    def set(self, **settings):
        """Through the options dialog."""
        self.press("o")
        for name, value in settings.items():
            while self.session.dialog.fields[self.session.dialog.chosen].name != name:
                self.press("<down>")
            self.press(f"<ctrl+u>{value}")
        return self.press("<enter>")

    def wait(self):
        """Until play, or whatever else goes on by itself, has ended."""
        while (pause := self.session.work()) < 10:
            time.sleep(pause)
        return self

    def with_verdict(self):
        compose(self.session)
        self.session.findings.settle()
        return self
