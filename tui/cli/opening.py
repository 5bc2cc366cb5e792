"""What every command does first."""

from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.rules import RULES
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import DEFAULTS, other_rules_settings
from perceptron_tui.tui.cli.progress import Meter
from perceptron_tui.tui.files import loading
from perceptron_tui.tui.files.request import Request


def open_run(request: Request, vary: str = "") -> Run:
    """An option that would do nothing is refused, unless what it needs is varied."""
    for name in other_rules_settings(request.given.get("rule", DEFAULTS["rule"])) & request.given.keys():
        takers = [rule for rule, entry in RULES.items() if name in entry.parameters]
        if not any(word in vary for word in (name, *takers)):
            raise InputError(f"--{name} needs --rule {' or '.join(takers)}")
    if "units" in request.given and not request.given.get("hidden") and "hidden" not in vary:
        raise InputError("--units needs --hidden")
    with Meter("reading") as progress:
        run = loading.open_run(request.or_piped(), progress)
    if not len(run.problem.x):
        raise InputError(f"{run.data.name} has no points to train on; add some in the app")
    return run
