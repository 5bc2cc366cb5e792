"""The command line's arguments, made from the declared settings."""

import argparse
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NoReturn

from perceptron_tui.model.data.choices import CHOICES, SEPARATOR_NAMES, WRITING, Choices
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.rules import RULES
from perceptron_tui.model.limits import MAX_EPOCHS, MAX_RUNS
from perceptron_tui.model.options import FEATURE_SETS, whole_number
from perceptron_tui.model.settings import NETWORK_DEFAULTS, OPTIONS, TABLE_DEFAULTS, TEXTBOOK, Settings
from perceptron_tui.tui import PROGRAM
from perceptron_tui.tui.files.request import Request

COMMANDS = {
    "train": "Train without the screen, and print a report.",
    "predict": "Label new rows with a saved run, as CSV.",
    "trials": "Train with many seeds, and sum up the results.",
    "trace": "Print the table of updates.",
    "check": "Mark tables of updates that were worked by hand.",
    "exercise": "Write problems to work by hand, with answer keys and worksheets.",
    "points": "Print the points as CSV.",
}
USAGES = {"predict": "RUN DATA", "check": "DATA ANSWER...", "exercise": "--out DIR"}
MOST_EXERCISES = 100_000
EXERCISE_POINTS = 5
NOT_FOR_EXERCISES = {"noise", "target", "gap", "test"}
DATA_HELP = (
    "a data file, - for standard input, a saved run, points such as '(3,3):+1 (1,1):-1', or a built-in: "
    "line, blobs, and, or, nand, xor, circles, moons, spiral, quadrants, digits, iris, empty"
)
MAX_UPDATES_HELP = (
    "stop after this many updates. Each point that calls for an update counts as one, also within a batch, "
    "and training stops after the batch that reaches the limit"
)
LONGER_HELP = {
    "features": f"add inputs made from the others: any of {', '.join(FEATURE_SETS)}, with commas between them",
    "bias": "leave out the bias, so that the line passes through the origin",
    "tie": "the class that a sum of 0 gives; mistake counts it as wrong for either class",
    "test": "hold out this share of the points for testing, such as 0.2; or test on the rows of this file",
    "kernel": "use the kernel perceptron: linear, poly:DEGREE or rbf:GAMMA, such as poly:2 or rbf:0.5",
    "multiclass": "with more than two classes, learn each against the rest, or all together by argmax",
    "l2": "the L2 penalty: at each point a weight loses rate*A of itself",
    "l1": "the L1 penalty: at each point a weight moves rate*A toward 0",
    "label": "the column that holds the class, by its name or its number from 1",
    "columns": "use only these columns as inputs, such as age,height or 2,3",
    "positive": "the positive class; without --negative, all other classes are negative",
    "negative": "the negative class; with --positive, only the rows of these two are used",
    "missing": "skip the rows that have missing values, or fill those values in",
    "spellings": "whether spellings such as 'Yes' and 'yes.' count as one value",
    "encoding": "the file's text encoding, such as utf-8 or cp1250",
    "separator": f"what stands between the cells: one character, or {', '.join(SEPARATOR_NAMES)}",
}
"""The app's dialogs have one line for an option's help, and show examples beside it. Here these take its place."""


class Parser(argparse.ArgumentParser):
    def __init__(self, **kwargs: Any) -> None:
        self.valued: set[str] = set()
        super().__init__(allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter, **kwargs)

    def add(self, group: Any, name: str, help: str, **kwargs: Any) -> None:
        """Every argument is added here, because argparse takes a % in its help for the start of a format."""
        group.add_argument(name, help=help.replace("%", "%%"), **kwargs)

    def switch(self, flag: str, help: str) -> None:
        self.add(self, flag, help, action="store_true")

    def value(self, group: Any, flag: str, metavar: str, help: str, **kwargs: Any) -> None:
        self.valued.add(flag)
        self.add(group, flag, help, metavar=metavar, **kwargs)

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
        parser.add(parser, "run", "a run saved by train --save, or by the key S in the app", metavar="RUN")
        parser.add(parser, "data", "a data file, or - for standard input", metavar="DATA")
        parser.switch("--scores", "add each row's sum; with many classes, one for each")
        reading = parser.add_argument_group("reading DATA", "Without these, it is read as the run's own file was.")
        _add_choices(parser, reading, ("missing", *WRITING))
        return parser
    if command == "check":
        parser.add(parser, "data", f"the problem: {DATA_HELP}", metavar="DATA")
    elif command != "exercise":
        parser.add(parser, "data", f"{DATA_HELP} (default: rows that are piped in, or line)", metavar="DATA", nargs="?")
    if command:
        _add_command_options(parser, command)
    else:
        _add_app_options(parser)
    _add_settings(parser, command)
    if command != "exercise":
        _add_choices(parser, parser.add_argument_group("a file and its columns"), CHOICES)
    parser.epilog = "rules:\n" + "".join(f"  {name:9} {rule.about}\n" for name, rule in RULES.items())
    return parser


def _add_settings(parser: Parser, command: str) -> None:
    is_exercise = command == "exercise"
    defaults = Settings(**TEXTBOOK, points=EXERCISE_POINTS) if is_exercise else Settings()
    group = parser.add_argument_group("model and data", _about_defaults(command))
    for name, option in OPTIONS.items():
        about = LONGER_HELP.get(name, option.help)
        if is_exercise and name in NOT_FOR_EXERCISES:  # still read, so that the command can say why it refuses them
            parser.value(group, f"--{name}", option.metavar, argparse.SUPPRESS)
        elif name == "bias":
            parser.add(group, "--no-bias", about, dest=name, action="store_const", const=False)
        elif name == "balance":
            parser.add(group, "--balance", about, action="store_const", const=True)
        elif name == "test":
            parser.value(group, "--test", "SHARE|FILE", about)
        else:
            default = "random" if name == "seed" else defaults.text(name)
            parser.value(group, f"--{name}", option.metavar, f"{about} (default: {default})" if default else about)
    parser.add(group, "--textbook", f"the rule w += y*x; short for {_as_options(TEXTBOOK)}", action="store_true")


def _about_defaults(command: str) -> str:
    if command == "exercise":
        return "These default to --textbook."
    lines = [
        f"Files, pipes and iris default to {_as_options(TABLE_DEFAULTS)}.",
        f"With --hidden the rule is logistic, and the defaults are {_as_options(NETWORK_DEFAULTS)}.",
    ]
    if command == "check":
        lines.append("If the start or the order is random and there is no --seed, answers are marked by --textbook.")
    return "\n".join(textwrap.fill(line, 76, break_on_hyphens=False) for line in lines)


def _as_options(values: Mapping[str, Any]) -> str:
    settings = Settings(**values)
    return " ".join(f"--{name} {settings.text(name)}" for name in values)


def _add_choices(parser: Parser, group: Any, names: Iterable[str]) -> None:
    for name in names:
        about = CHOICES[name]
        if name == "header":
            parser.add(group, "--header", "the first row names the columns", action="store_const", const="yes")
            parser.add(group, "--no-header", "the first row is data", action="store_const", const="no", dest=name)
        else:
            help = LONGER_HELP.get(name, about.help)
            parser.value(group, f"--{name}", about.metavar, help, type=str.lower if about.values else str)


def choices_from(args: argparse.Namespace) -> Choices:
    return Choices.from_texts({name: getattr(args, name, None) or "" for name in CHOICES})


def _add_app_options(parser: Parser) -> None:
    parser.switch("--version", "print the version")
    parser.switch("--resume", "bring back the last run that had work in it")
    parser.value(parser, "--lesson", "N|FILE", "start in the lesson with this number, or in a lesson file")
    themes = ("auto", "dark", "light")
    about = "the colours; auto keeps the terminal's background"
    parser.value(parser, "--theme", "|".join(themes), about, choices=themes)
    parser.switch("--ascii", "draw with ASCII characters only")


def _add_command_options(parser: Parser, command: str) -> None:
    if command == "points":
        return
    if command != "exercise":
        parser.switch("--json", "print one JSON object")
    if command in ("train", "trials"):
        parser.value(parser, "--save", "RUN", f"save the {'run' if command == 'train' else 'slowest run'} in this file")
    epochs = parser.add_mutually_exclusive_group()
    parser.count(epochs, "--epochs", 0, MAX_EPOCHS, "train exactly this many epochs, converged or not")
    parser.count(epochs, "--max-epochs", 0, 10**15, "train at most this many epochs (default: 1000)", 1000)
    parser.count(parser, "--max-updates", 0, 10**15, MAX_UPDATES_HELP)
    if command == "train":
        parser.value(parser, "--figure", "FILE", "draw the result as .svg, .png or .pdf (needs matplotlib)")
    elif command == "trials":
        parser.count(parser, "--runs", 1, MAX_RUNS, "how many seeds (default: 100)", 100)
        parser.value(parser, "--vary", "NAME=A,B", "compare values of one setting, as in rate=0.01,0.1", default="")
    elif command == "trace":
        formats = ("text", "csv", "markdown", "latex")
        about = "how to write the table (default: text)"
        parser.value(parser, "--format", "|".join(formats), about, choices=formats, type=str.lower)
        parser.switch("--every-point", "give a row to right guesses too")
    elif command == "check":
        about = "a file with a row of weights for each update, the bias last; or a table as trace writes it"
        parser.add(parser, "answers", about, metavar="ANSWER", nargs="+")
    else:
        parser.value(parser, "--out", "DIR", "the folder to write to", required=True)
        parser.count(parser, "--count", 1, MOST_EXERCISES, "how many problems (default: 1)", 1)
        about = "how many updates each problem takes (default: 3-8)"
        parser.value(parser, "--updates", "LOW-HIGH", about, type=_range, default="3-8")


def _range(text: str) -> range:
    found = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:(?:-|–|\.\.)\s*([0-9]{1,9})\s*)?", text)
    if not found or int(found[1]) > int(found[2] or found[1]):
        raise argparse.ArgumentTypeError(f"must be a range such as 3-8, with the lower number first, not {text!r}")
    return range(int(found[1]), int(found[2] or found[1]) + 1)


def request_from(args: argparse.Namespace) -> Request:
    given = {name: value for name in OPTIONS if (value := getattr(args, name)) is not None}
    return Request.of(getattr(args, "data", None) or "", given, args.textbook, choices_from(args))
