"""The one table of keys. The footer, the help and the command palette are all made from it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from perceptron_tui.tui import actions as do
from perceptron_tui.tui import cursor

if TYPE_CHECKING:
    from perceptron_tui.tui.session import Session

Action = Callable[["Session"], object]
ALWAYS_QUIT = ("ctrl+c", "ctrl+q")
KEY_NAMES = {" ": "space", "escape": "Esc", "enter": "Enter", "tab": "Tab", "f1": "F1", "delete": "Del"}


@dataclass(frozen=True)
class Binding:
    keys: tuple[str, ...]
    action: Action
    help: str = ""
    """Without this it is left out of the help and the palette, as a variant of the binding before it."""
    footer: str = ""
    shown: str = ""
    """How the keys are written, where that is not just the first one."""
    looks: bool = False
    """It only changes the view, so it need not wait for training."""
    plain: bool = False
    """It opens no dialog and no cursor, so a key behind it means what it means now."""
    playable: bool = False
    """Play goes on through it."""

    @property
    def label(self) -> str:
        return self.shown or KEY_NAMES.get(self.keys[0], self.keys[0])

    @property
    def keeps_playing(self) -> bool:
        return self.looks or self.playable


def dialog(name: str) -> Action:
    """Dialogs are imported on first use, to keep them out of the first frame's way."""
    module, _, function = name.partition(".")
    return lambda session: getattr(import_module(f"perceptron_tui.tui.dialogs.{module}"), function)(session)


B = Binding
GROUPS: dict[str, tuple[Binding, ...]] = {
    "Train": (
        B(("t",), lambda s: do.train(s, 1), "train one epoch", "Train", plain=True),
        B(("T",), lambda s: do.train(s, 100), "train 100 epochs", "×100", plain=True),
        B(("s",), do.step, "take one point", "Step", plain=True),
        B(("m",), do.next_update, "go on to the next update", plain=True),
        B((" ",), do.play, "play or pause", "Play", playable=True, plain=True),
        B(("<",), lambda s: do.change_speed(s, -1), "play slower", looks=True),
        B((">",), lambda s: do.change_speed(s, 1), "play faster", looks=True),
    ),
    "Go back": (
        B(("u",), lambda s: do.undo(s, True), "undo", "Undo", plain=True),
        B(("U",), lambda s: do.undo(s, False), "redo", plain=True),
        B(("[",), do.back, "one epoch back", plain=True),
        B(("]",), do.forward, "one epoch forward", plain=True),
        B(("g",), dialog("numbers.ask_epoch"), "go to an epoch"),
        B(("r",), do.reset, "reset to the same start", "Reset", plain=True),
        B(("R",), do.new_start, "new start weights", plain=True),
        B(("n",), do.new_points, "new points and seed", "New", plain=True),
    ),
    "Change": (
        B(("+", "="), lambda s: do.change_rate(s, True), "raise the rate", playable=True, plain=True),
        B(("-",), lambda s: do.change_rate(s, False), "lower the rate", playable=True, plain=True),
        B(("b",), do.toggle_bias, "bias on or off", plain=True),
        B(("d",), dialog("data.choose"), "choose data, or open a file"),
        B(("o",), dialog("options.edit"), "options: rule, features…"),
        B(("w",), dialog("numbers.ask_weights"), "type weights"),
        B(("c",), cursor.toggle, "cursor: probe and edit points"),
    ),
    "Look": (
        B(("v",), do.next_chart, "next view: distance, path…", looks=True),
        B(("x",), lambda s: do.next_input(s, 0), "next input across", looks=True),
        B(("y",), lambda s: do.next_input(s, 1), "next input up", looks=True),
        B(("C",), do.next_class, "next class", playable=True),
        B(("tab",), lambda s: do.next_pane(s, 1), "next pane", looks=True),
        B(("shift+tab",), lambda s: do.next_pane(s, -1), looks=True),
        B(("down", "j"), lambda s: do.scroll(s, 1), "scroll the pane", shown="↑ ↓", looks=True),
        B(("up", "k"), lambda s: do.scroll(s, -1), looks=True),
        B(("pagedown",), lambda s: do.scroll(s, do.PAGE), looks=True),
        B(("pageup",), lambda s: do.scroll(s, -do.PAGE), looks=True),
        B(("end",), lambda s: do.scroll(s, do.FAR), looks=True),
        B(("home",), lambda s: do.scroll(s, -do.FAR), looks=True),
        B(("enter",), do.choose_row, "go to the row chosen in Errors"),
        B(("z",), do.zoom, "zoom the pane", looks=True),
    ),
    "More": (
        B(("p",), do.pin, "pin this run, to compare", playable=True),
        B(("X",), dialog("trials.begin"), "trials over many seeds"),
        B(("L",), dialog("menus.lessons"), "lessons"),
        B(("S",), dialog("keeping.save"), "save the run"),
        B(("E",), dialog("keeping.export"), "export"),
        B(("ctrl+p", ":"), dialog("menus.palette"), "find a command", shown="^p"),
        B(("?", "f1"), dialog("help.show"), "help", "Help", playable=True),
        B(("escape",), do.cancel, "close or stop", playable=True),
        B(("q",), do.quit, "quit (ctrl+c too)", "Quit", looks=True),
    ),
}
CURSOR = (
    B(("left", "h"), lambda s: cursor.move(s, -1, 0), "move (hjkl too; shift: faster)", "Move", "←↑↓→"),
    B(("right", "l"), lambda s: cursor.move(s, 1, 0)),
    B(("up", "k"), lambda s: cursor.move(s, 0, -1)),
    B(("down", "j"), lambda s: cursor.move(s, 0, 1)),
    B(("shift+left",), lambda s: cursor.move(s, -8, 0)),
    B(("shift+right",), lambda s: cursor.move(s, 8, 0)),
    B(("shift+up",), lambda s: cursor.move(s, 0, -4)),
    B(("shift+down",), lambda s: cursor.move(s, 0, 4)),
    B(("o",), lambda s: cursor.add(s, True), "add a positive point", "Add o"),
    B(("x",), lambda s: cursor.add(s, False), "add a negative point", "Add x"),
    B(("f",), cursor.flip, "flip this point's class", "Flip"),
    B(("D", "delete", "backspace"), cursor.delete, "delete this point", "Delete"),
    B((".",), cursor.to_point, "jump to a point", "Jump"),
    B(("enter",), dialog("numbers.ask_point"), "type exact coordinates", "Type"),
    B(("escape",), do.cancel, "put the cursor away", "Done"),
)
LESSON = (
    B(("N",), lambda s: s.course.next() if s.course else None, "next lesson", "Next"),
    B(("escape",), do.cancel, "", "Leave", playable=True),
)
MAIN = tuple(binding for group in GROUPS.values() for binding in group)


def active(session: "Session") -> tuple[Binding, ...]:
    """Of two bindings for one key, the first wins."""
    return (CURSOR if session.view.cursor else ()) + (LESSON if session.course else ()) + MAIN


def find(session: "Session", key: str) -> Binding | None:
    return next((binding for binding in active(session) if key in binding.keys), None)


def may_overtake(session: "Session", key: str, waiting: Iterable[str]) -> bool:
    """Not if a waiting key might open a dialog, which would take this one for typing."""
    binding = find(session, key)
    return bool(binding and binding.looks) and all(not (b := find(session, other)) or b.plain for other in waiting)


def footer(session: "Session") -> list[Binding]:
    shown = [binding for binding in (CURSOR if session.view.cursor else MAIN) if binding.footer]
    if session.course and not session.view.cursor:
        shown[-4:-2] = LESSON
    return shown
