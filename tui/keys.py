"""Every key of the main screen. The help, the command palette and the footer are all made from these."""

from textual.binding import Binding
from textual.keys import format_key


def key(keys: str, action: str, about: str = "", shown: str | None = None) -> Binding:
    """One without `about` is a variant of the one before, and is left out of the help and the palette."""
    return Binding(keys, action, about, show=False, key_display=shown, tooltip=about, id=action)


TRAIN = [
    key("t", "train(1)", "train one epoch"),
    key("T", "train(100)", "train 100 epochs"),
    key("s", "step", "take one point"),
    key("m", "next_update", "go on to the next update"),
    key("space", "play", "play or pause", "space"),
    key("less_than_sign", "change_speed(-1)", "play slower"),
    key("greater_than_sign", "change_speed(1)", "play faster"),
]
GO_BACK = [
    key("u", "undo", "undo"),
    key("U", "redo", "redo"),
    key("left_square_bracket", "back", "one epoch back"),
    key("right_square_bracket", "forward", "one epoch forward"),
    key("g", "ask('epoch')", "go to an epoch"),
    key("r", "reset", "reset to the same start"),
    key("R", "new_start", "new start weights"),
    key("n", "new_points", "new points and seed"),
]
CHANGE = [
    key("plus,equals_sign", "change_rate(True)", "raise the rate", "+"),
    key("minus", "change_rate(False)", "lower the rate"),
    key("b", "toggle_bias", "bias on or off"),
    key("d", "ask('data')", "choose data, or open a file"),
    key("o", "ask('options')", "options: rule, features…"),
    key("O", "ask('more_options')", "more: layers, kernel, batch…"),
    key("w", "ask('weights')", "type weights"),
    key("c", "toggle_cursor", "cursor: probe and edit points"),
]
SCROLL = [
    key("down,j", "move(1)", "scroll the pane", "↑ ↓"),
    key("up,k", "move(-1)"),
    key("pagedown", "move(10)"),
    key("pageup", "move(-10)"),
    key("end", "move(1_000_000_000)"),
    key("home", "move(-1_000_000_000)"),
]
CHOOSE_EPOCH = key("enter", "choose_epoch", "go to the row chosen in Errors", "Enter")
LOOK = [
    key("v", "next_chart", "next view: distance, path…"),
    key("x", "next_input(0)", "next input across"),
    key("y", "next_input(1)", "next input up"),
    key("C", "next_class", "pick out the next class"),
    key("H", "toggle_held_out", "show the held-out points"),
    key("M", "toggle_best_line", "show the best line and margin"),
    key("i", "magnify(2)", "zoom in on the chart"),
    key("I", "magnify(0.5)", "zoom out"),
    key("left,shift+left", "pan(-1, 0)", "pan (↑ ↓ too, once zoomed)", "← →"),
    key("right,shift+right", "pan(1, 0)"),
    key("shift+up", "pan(0, 1)"),
    key("shift+down", "pan(0, -1)"),
    key("0", "reset_window", "usual view; again: all points"),
    key("a", "toggle_beside('Updates')", "the table of all updates"),
    key("tab", "next_pane(1)", "next pane", "Tab"),
    key("shift+tab", "next_pane(-1)"),
    key("z", "zoom", "fill the screen with the pane"),
]
MORE = [
    key("p", "pin", "pin this run, to compare"),
    key("X", "ask('trials')", "trials over many seeds"),
    key("L", "learn('lessons')", "lessons"),
    key("Q", "learn('quiz')", "quiz: work out each step"),
    key("S", "ask('save')", "save the run"),
    key("E", "ask('export')", "export"),
    key("ctrl+p,colon", "palette", "find a command", "^p"),
    key("e", "ask('explain')", "explain the words on screen"),
    key("question_mark,f1", "ask('help')", "help", "?"),
    key("escape", "cancel", "close or stop", "Esc"),
    key("q", "app.quit", "quit (ctrl+c too)"),
]
IN_A_LESSON = [
    key("enter", "learn('answer')", "answer, or go on", "Enter"),
    key("B", "back_to_part", "back to this part's start"),
    key("N", "next_lesson", "next lesson"),
]
LAYERS = [
    key("right_curly_bracket", "change_layers(1)", "add a hidden layer"),
    key("left_curly_bracket", "change_layers(-1)", "remove a hidden layer"),
    key("right_parenthesis", "change_units(1)", "add a unit to a layer"),
    key("left_parenthesis", "change_units(-1)", "remove a unit"),
    key("h", "next_hidden_unit", "pick the next hidden unit"),
    key("W", "toggle_beside('Network')", "show or hide the network"),
]
NETWORK = [
    key("left", "choose(-1, 0)"),
    key("right", "choose(1, 0)"),
    key("up,k", "choose(0, -1)"),
    key("down,j", "choose(0, 1)"),
]
CURSOR = [
    key("left,h", "cursor_move(-1, 0)", "move (hjkl too; shift: faster)", "←↑↓→"),
    key("right,l", "cursor_move(1, 0)"),
    key("up,k", "cursor_move(0, -1)"),
    key("down,j", "cursor_move(0, 1)"),
    key("shift+left", "cursor_move(-8, 0)"),
    key("shift+right", "cursor_move(8, 0)"),
    key("shift+up", "cursor_move(0, -4)"),
    key("shift+down", "cursor_move(0, 4)"),
    key("o", "cursor_add(True)", "add a positive point"),
    key("x", "cursor_add(False)", "add a negative point"),
    key("f", "cursor_flip", "flip this point's class"),
    key("D,delete,backspace", "cursor_delete", "delete this point", "D"),
    key("full_stop", "cursor_jump", "jump to a point"),
    key("enter", "cursor_type", "type exact coordinates", "Enter"),
    key("escape", "cursor_away", "put the cursor away", "Esc"),
]

MAIN = [*TRAIN, *GO_BACK, *CHANGE, *LOOK, *SCROLL, *MORE, *LAYERS, *IN_A_LESSON]
GROUPS = {
    "Train": TRAIN,
    "Go back": GO_BACK,
    "Change": CHANGE,
    "Look": [*LOOK, *SCROLL, CHOOSE_EPOCH],
    "More": MORE,
    "Hidden layers": LAYERS,
    "In a lesson": IN_A_LESSON,
    "With the cursor (c)": CURSOR,
}

ONLY_LOOK = {
    *("change_speed", "next_chart", "next_input", "next_pane", "move", "zoom", "app.quit"),
    *("magnify", "pan", "reset_window"),
}
"""Actions that need not wait for training."""
KEEP_THE_KEYS = {
    *("train", "step", "next_update", "play", "undo", "redo", "back", "forward"),
    *("reset", "new_start", "new_points", "change_rate", "toggle_bias"),
}
"""Actions that open no dialog and no cursor, so that a key typed behind them means what it means now."""

# What the footer shows, and when.
HELP_AND_QUIT = {"question_mark": "Help", "q": "Quit"}
FOOTER = {"t": "Train", "T": "×100", "s": "Step", "space": "Play", "u": "Undo"}
FOOTER_OWN_RUN = {"r": "Reset", "n": "New"}
FOOTER_LESSON = {"N": "Next", "escape": "Leave"}
FOOTER_PLAYING = {"space": "Pause", "less_than_sign": "Slower", "greater_than_sign": "Faster"}
FOOTER_BUSY = {"escape": "Stop", "q": "Quit"}
FOOTER_CURSOR = {
    "left": "Move",
    "o": "Add o",
    "x": "Add x",
    "f": "Flip",
    "D": "Delete",
    "full_stop": "Jump",
    "enter": "Type",
    "escape": "Done",
}


def first_key(binding: Binding) -> str:
    return binding.key.split(",")[0]


def shown(binding: Binding) -> str:
    return binding.key_display or format_key(first_key(binding))


def actions_by_key(bindings: list[Binding]) -> dict[str, str]:
    """The actions' names, without their arguments."""
    return {key: binding.action.partition("(")[0] for binding in bindings for key in binding.key.split(",")}
