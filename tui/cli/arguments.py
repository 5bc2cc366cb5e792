"""The command line's arguments, made from the declared settings."""

import argparse
import re
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

from perceptron_tui.model.data.choices import CHOICES, WRITING, Choices
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.rules import RULES
from perceptron_tui.model.limits import MAX_EPOCHS, MAX_RUNS
from perceptron_tui.model.options import whole_number
from perceptron_tui.model.settings import OPTIONS, Settings
from perceptron_tui.tui import PROGRAM
from perceptron_tui.tui.files.request import Request

COMMANDS = {
    "train": "Train without the screen, and print a report.",
    "predict": "Label new rows with a saved run, as CSV.",
    "trials": "Repeat one set-up over many seeds.",
    "trace": "Print the table of updates.",
    "check": "Mark tables of updates that were worked by hand.",
    "exercise": "Write problems to work by hand, with keys and sheets.",
    "points": "Print the points as CSV.",
}
USAGES = {"predict": "RUN DATA", "check": "DATA ANSWER...", "exercise": "--out DIR"}
MOST_EXERCISES = 100_000
DATA_HELP = (
    "line (the default, unless rows are piped in), blobs, and, or, nand, xor, circles, moons, spiral, quadrants, "
    "digits, iris, empty, a data file, - for standard input, a saved run, or points: '(3,3):+1 (1,1):-1'"
)


class Parser(argparse.ArgumentParser):
    def __init__(self, **kwargs: Any) -> None:
        self.valued: set[str] = set()
        super().__init__(allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter, **kwargs)

    def value(self, group: Any, flag: str, metavar: str, help: str, **kwargs: Any) -> None:
        self.valued.add(flag)
        group.add_argument(flag, metavar=metavar, help=help, **kwargs)

    def count(self, group: Any, flag: str, low: int, high: int, help: str, default: int | None = None) -> None:
        def read(text: str) -> Any:
            try:
                return whole_number(low, high)(text)
            except InputError as error:
                raise argparse.ArgumentTypeError(error) from None

        self.value(group, flag, "N", help, type=read, default=default)

    def read(self, words: Sequence[str]) -> argparse.Namespace:
        """argparse would take the value in `--init -1,0.5,0` for an option, unless it is joined on."""
        joined: list[str] = []
        for word in words:
            if joined and joined[-1] in self.valued and not word.startswith("--"):
                joined[-1] += f"={word}"
            else:
                joined.append(word)
        return self.parse_intermixed_args(joined)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def parser_for(command: str) -> Parser:
    others = "commands, each with its own --help:\n" + "".join(f"  {c:9} {about}\n" for c, about in COMMANDS.items())
    parser = Parser(
        prog=f"{PROGRAM} {command}".strip(),
        usage=f"%(prog)s {USAGES.get(command, '[DATA]')} [options]",
        description=COMMANDS.get(command, f"Watch a perceptron learn. In the app, t trains and ? helps.\n\n{others}"),
    )
    if command == "predict":
        parser.add_argument("run", metavar="RUN", help="a run saved by S or by train --save")
        parser.add_argument("data", metavar="DATA", help="a data file, or - for standard input")
        parser.add_argument("--scores", action="store_true", help="add each row's sum; with many classes, one for each")
        _add_choices(parser, parser.add_argument_group("in place of what the run did"), ("missing", *WRITING))
        return parser
    if command != "exercise":
        parser.add_argument("data", metavar="DATA", nargs=None if command == "check" else "?", help=DATA_HELP)
    if command:
        _add_command_options(parser, command)
    else:
        _add_app_options(parser)

    model = parser.add_argument_group("model and data")
    table = parser.add_argument_group("a file and its columns")
    for name, option in OPTIONS.items():
        if name == "bias":
            model.add_argument("--no-bias", dest=name, action="store_const", const=False, help=option.help)
        elif name == "balance":
            model.add_argument("--balance", action="store_const", const=True, help=option.help)
        elif name == "test":
            parser.value(model, "--test", "SHARE|FILE", f"{option.help}, or a file of them")
        else:
            default = "random" if name == "seed" else Settings().text(name)
            about = f"{option.help} (default: {default})" if default else option.help
            parser.value(model, f"--{name}", option.metavar, about)
    model.add_argument("--textbook", action="store_true", help="the rule w += y*x, from zero, in order and unscaled")
    model.description = "Files, pipes and iris default to --scale standard --order shuffle --rule steady."
    parser.epilog = "rules:\n" + "".join(f"  {name:9} {rule.about}\n" for name, rule in RULES.items())
    if command == "exercise":
        model.description = "These default to --textbook --points 5."
    else:
        _add_choices(parser, table, CHOICES)
    return parser


def _add_choices(parser: Parser, group: Any, names: Iterable[str]) -> None:
    for name in names:
        about = CHOICES[name]
        if name == "header":
            group.add_argument("--header", action="store_const", const="yes", help="the first row names the columns")
            group.add_argument("--no-header", action="store_const", const="no", dest=name, help="the first row is data")
        else:
            parser.value(group, f"--{name}", about.metavar, about.help, type=str.lower if about.values else str)


def choices_from(args: argparse.Namespace) -> Choices:
    return Choices.from_texts({name: getattr(args, name, None) or "" for name in CHOICES})


def _add_app_options(parser: Parser) -> None:
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.add_argument("--resume", action="store_true", help="bring back the last run that had work in it")
    parser.value(parser, "--lesson", "N|FILE", "start in this lesson, or in one of your own")
    themes = ("auto", "dark", "light")
    parser.value(parser, "--theme", "|".join(themes), "auto keeps the terminal's background", choices=themes)
    parser.add_argument("--ascii", action="store_true", help="send nothing but ASCII")


def _add_command_options(parser: Parser, command: str) -> None:
    if command == "points":
        return
    if command != "exercise":
        parser.add_argument("--json", action="store_true", help="print one JSON object")
    if command in ("train", "trials"):
        parser.value(parser, "--save", "RUN", "save the run" if command == "train" else "save the slowest trial")
    epochs = parser.add_mutually_exclusive_group()
    parser.count(epochs, "--epochs", 0, MAX_EPOCHS, "train exactly this many epochs")
    parser.count(epochs, "--max-epochs", 0, 10**15, "stop here if it has not converged (default: 1000)", 1000)
    parser.count(parser, "--max-updates", 0, 10**15, "stop after this many updates")
    if command == "train":
        parser.value(parser, "--figure", "FILE", "draw the result as .svg, .png or .pdf (needs the extra `figures`)")
    elif command == "trials":
        parser.count(parser, "--runs", 1, MAX_RUNS, "how many seeds (default: 100)", 100)
        parser.value(parser, "--vary", "NAME=A,B", "compare values of one setting, as in rate=0.01,0.1", default="")
    elif command == "trace":
        formats = ("text", "csv", "markdown", "latex")
        parser.value(parser, "--format", "|".join(formats), "(default: text)", choices=formats, type=str.lower)
        parser.add_argument("--every-point", action="store_true", help="give a row to right guesses too")
    elif command == "check":
        about = "the weights after each update, a row each with the bias last; or a table as trace writes it"
        parser.add_argument("answers", metavar="ANSWER", nargs="+", help=about)
    else:
        parser.value(parser, "--out", "DIR", "the folder to write to", required=True)
        parser.count(parser, "--count", 1, MOST_EXERCISES, "how many problems (default: 1)", 1)
        parser.value(parser, "--updates", "LOW-HIGH", "how many each takes (default: 3-8)", type=_range, default="3-8")


def _range(text: str) -> range:
    found = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:(?:-|–|\.\.)\s*([0-9]{1,9})\s*)?", text)
    if not found or int(found[1]) > int(found[2] or found[1]):
        raise argparse.ArgumentTypeError(f"must be a range such as 3-8, with the lower number first, not {text!r}")
    return range(int(found[1]), int(found[2] or found[1]) + 1)


def request_from(args: argparse.Namespace) -> Request:
    given = {name: value for name in OPTIONS if (value := getattr(args, name)) is not None}
    return Request.of(getattr(args, "data", None) or "", given, args.textbook, choices_from(args))
