"""From parsed arguments to a command. Each loads only what it needs."""

from argparse import Namespace

from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.trainer import NO_LIMIT, Limits
from perceptron_tui.tui.cli.arguments import choices_from, request_from


def run_command(command: str, args: Namespace) -> int:
    """Gives the exit status."""
    if command in ("train", "trials", "predict"):
        from perceptron_tui.tui.cli import commands

        if command == "predict":
            commands.predict(args.run, args.data, choices_from(args), args.scores)
        elif command == "train":
            commands.train(request_from(args), _limits(args), args.json, args.save, args.figure)
        else:
            commands.trials(request_from(args), _limits(args), args.json, args.save, args.runs, args.vary)
        return 0

    from perceptron_tui.tui.cli import homework

    if command == "check":
        return 0 if homework.check(request_from(args), _limits(args), args.answers, args.json) else 1
    if command == "trace":
        if args.json and args.format:
            raise InputError("--json is a format of its own, so it takes no --format")
        form = "json" if args.json else args.format or "text"
        homework.trace(request_from(args), _limits(args), form, args.every_point)
    elif command == "exercise":
        homework.exercise(request_from(args), _limits(args), args.out, args.count, args.updates)
    else:
        homework.points(request_from(args))
    return 0


def _limits(args: Namespace) -> Limits:
    updates = NO_LIMIT if args.max_updates is None else args.max_updates
    if args.epochs is None:
        return Limits(args.max_epochs, updates)
    return Limits(args.epochs, updates, until_converged=False)
