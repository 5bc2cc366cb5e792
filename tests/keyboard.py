"""The app under Textual's Pilot, behind a plain interface: press keys, click, and read the screen."""

import asyncio
import re
import shlex
import time

from textual import events

from perceptron_tui.tui import launch
from perceptron_tui.tui.app import PerceptronApp
from perceptron_tui.tui.cli.arguments import parser_for, request_from
from perceptron_tui.tui.terminal.capabilities import TRUE_COLOUR, Capabilities

RUNNING = []


def arguments(line):
    return parser_for("").read(shlex.split(line))


def session_of(line):
    args = arguments(line)
    return launch.open_session(request_from(args), args.resume, args.lesson)


def run_of(line):
    """The run that the app would open on."""
    return session_of(line).run


async def let_the_event_arrive(*_):
    """In place of Pilot's own wait, which sleeps for 20 ms at a time."""
    for _ in range(8):
        await asyncio.sleep(0)


class App:
    """Each has an event loop of its own, which runs only while the test waits for it."""

    def __init__(self, line="--seed 7", size=(80, 24), awaits_verdict=True, colours=TRUE_COLOUR):
        self._colours = colours
        self.session, self._awaits_verdict = session_of(line), awaits_verdict
        self._runner = asyncio.Runner()
        RUNNING.append(self)
        self.do(self._start(size, arguments(line)))

    async def _start(self, size, args):
        self.app = PerceptronApp(self.session, Capabilities(self._colours, args.ascii), args.theme or "auto")
        self._context = self.app.run_test(size=size, notifications=True, tooltips=True)
        self.pilot = await self._context.__aenter__()

    def close(self):
        """Raises whatever crashed the app."""
        RUNNING.remove(self)
        with self._runner:
            if hasattr(self, "pilot"):
                self._runner.run(self._context.__aexit__(None, None, None))

    def do(self, action, finish=True):
        """Run a coroutine, and then the app until it is at rest and, with `finish`, has no work left."""

        async def both():
            await action
            await self._until(lambda: not finish or self._is_finished())

        self._runner.run(both())
        return self

    def _is_finished(self):
        scene = self.app.main.panes["Step"].scene
        has_verdict = scene and scene.assessment and scene.assessment.complete
        return not self.app.main.jobs.current and (has_verdict or not self._awaits_verdict)

    async def _until(self, condition):
        give_up = time.monotonic() + 120
        await let_the_event_arrive()
        self.app.wake()  # Pilot's clicks go straight to the screen
        while not (self.app.at_rest.is_set() and condition()) and not self.has_quit and not self.app._exception:
            assert time.monotonic() < give_up, self.text
            await asyncio.sleep(0.0005)
        if self.app._exception:
            raise self.app._exception

    def until(self, condition):
        return self.do(self._until(condition))

    # Doing

    def press(self, keys, finish=True):
        """Characters, and names in angle brackets: `o0.1<enter>T`."""
        for name, character in re.findall(r"<([a-z][a-z+1]+)>|(.)", keys):
            self.do(self.pilot.press(name or character), finish)
        return self

    def send(self, event, finish=True):
        """For what Pilot has no call for."""

        async def post():
            self.app.post_message(event)

        return self.do(post(), finish)

    def paste(self, text):
        return self.send(events.Paste(text))

    def click(self, x, y):
        return self.do(self.pilot.click(offset=(x, y)))

    def click_on(self, pattern):
        """On the start of the last place where the screen matches."""
        lines = enumerate(self.text.split("\n"))
        *_, (x, y) = ((found.start(), y) for y, line in lines for found in re.finditer(pattern, line))
        return self.click(x, y)

    def wheel(self, x, y, down=True):
        kind = events.MouseScrollDown if down else events.MouseScrollUp
        return self.send(kind(None, x, y, 0, 0, 0, False, False, False, screen_x=x, screen_y=y))

    def resize(self, width, height):
        self.do(self.pilot.resize_terminal(width, height))
        return self.until(lambda: self.app.screen.outer_size == self.app.main.outer_size == (width, height))

    def set(self, **settings):
        """Through the options dialog."""
        self.press("o")
        for name, value in settings.items():
            while self.app.screen.current != name:
                self.press("<down>")
            self.press(f"<ctrl+u>{value}")
        return self.press("<enter>")

    def wait(self):
        """Until play or trials have ended."""
        return self.until(lambda: not self.session.player.playing and not getattr(self.app.screen, "running", False))

    # Reading

    @property
    def run(self):
        return self.session.run

    @property
    def has_quit(self):
        return self.app._exit

    @property
    def dialog(self):
        return None if self.app.screen is self.app.main else self.app.screen

    @property
    def rows(self):
        """What the terminal would be showing, not what Textual would draw afresh."""
        return self.app._cells._wanted

    @property
    def text(self):
        return "\n".join("".join(row.characters).rstrip() for row in self.rows)

    @property
    def screen_lines(self):
        async def lines():
            return self.app.screen_lines()

        return self._runner.run(lines())

    @property
    def picture(self):
        """The text with its colours."""
        return [(row.characters.copy(), row.pens.copy()) for row in self.rows]

    @property
    def top(self):
        return self.text.split("\n")[0]

    def pane(self, name):
        x, y, width, height = self.app.main.panes[name].region
        return "\n".join("".join(row.characters[x : x + width]).rstrip() for row in self.rows[y : y + height])

    @property
    def scatter(self):
        return self.app.main.panes["Points"].picture.chart

    @property
    def plotted(self):
        """The text inside the scatter chart's axes."""
        return "\n".join("".join(phrase.text for phrase in line) for line in self.scatter.area.lines())
