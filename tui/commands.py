"""`train`, `predict` and `trials`: no screen, and no Textual."""

import json
import sys
from functools import partial

from perceptron_tui.model import compiled, saved, separability
from perceptron_tui.model import trials as experiments
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.run import Run
from perceptron_tui.model.trainer import NO_LIMIT
from perceptron_tui.model.trials import Limits
from perceptron_tui.tui import opening, reports, storage
from perceptron_tui.tui.background import in_background
from perceptron_tui.tui.progress import Meter, note
from perceptron_tui.tui.request import Request
from perceptron_tui.tui.words import counted, printable

PLAIN_SLICES = 8
"""A job that is still going after this many slices in plain Python is worth loading the compiled loop for."""


def limits(epochs: int | None, max_epochs: int, max_updates: int | None) -> Limits:
    updates = NO_LIMIT if max_updates is None else max_updates
    return Limits(max_epochs, updates) if epochs is None else Limits(epochs, updates, until_converged=False)


def train(request: Request, limits: Limits, as_json: bool, save: str | None) -> None:
    run = _open(request, save, "")
    pending = in_background(partial(_verdicts, run))
    run = _trained(run, limits)
    _save(run, save)
    verdicts = pending.result()
    if as_json and run.data.note:
        note(run.data.note)
    if run.diverging:
        note(reports.divergence(run))
    if as_json:
        print(json.dumps(reports.run_json(run, verdicts), allow_nan=False))
    else:
        print("\n".join(map(printable, reports.run_lines(run, verdicts))))


def _verdicts(run: Run) -> list[separability.Verdict]:
    return list(separability.verdicts(run.problem, run.settings.bias))


def predict(path: str, data: str) -> None:
    from perceptron_tui.tui.predictions import write_predictions

    with Meter("reading") as progress:
        if not isinstance(run := opening.read_file(path, progress), Run):
            raise InputError(f"{path} is not a saved run; predict takes the run first, then the data")
        table = opening.read_data(data, progress).table
    if unjudged := write_predictions(table, run.data, run.predict, sys.stdout.buffer):
        note(
            f"{counted(unjudged, 'row')} could not be judged, for a missing or unknown value; predicted is empty there"
        )


def trials(request: Request, limits: Limits, as_json: bool, save: str | None, runs: int, vary: str) -> None:
    run = _open(request, save, vary)
    setup, base = run.problem.setup, run.settings
    variations = experiments.variations(vary, setup, base)
    results: dict[str, list[experiments.Trial]] = {label: [] for label in variations}
    with Meter("trials") as progress:
        for label, settings in variations.items():
            for trial in experiments.trials(setup, base, settings, runs, limits):
                if trial:
                    results[label].append(trial)
                progress(sum(map(len, results.values())) / (runs * len(results)))
    if save is not None:
        label, slowest = max(((label, t) for label in results for t in results[label]), key=lambda p: p[1].updates)
        _save(_trained(experiments.trial_start(setup, base, variations[label], slowest.seed), limits), save)
    if as_json:
        print(json.dumps(reports.trials_json(results, base.seed), allow_nan=False))
    else:
        print("\n".join(map(printable, reports.trials_lines(run, results))))


def _open(request: Request, save: str | None, vary: str) -> Run:
    if "margin" in request.given and request.given.get("rule") != "margin" and "margin" not in vary:
        raise InputError("--margin needs --rule margin")
    with Meter("reading") as progress:
        run = opening.open_run(request, progress)
    if not len(run.problem.x):
        raise InputError(f"{run.data.name} has no points to train on; add some in the app")
    compiled.kernels(run.problem.pass_work)
    if save is not None:
        storage.destination(save, run, is_save=True)  # better to fail before a long training than after it
    return run


def _trained(start: Run, limits: Limits) -> Run:
    run = start
    with Meter("training") as progress:
        slices = start.slices(limits.epochs, updates=limits.updates, until_converged=limits.until_converged)
        for count, run in enumerate(slices):
            progress((run.epoch - start.epoch + run.state.place / len(run.problem.x)) / max(limits.epochs, 1))
            if count == PLAIN_SLICES:
                compiled.load()
    if run.stopped and not run.full:
        raise InputError(run.stopped)
    if run.stopped:
        note(run.stopped)
    return run


def _save(run: Run, name: str | None) -> None:
    if name is not None:
        storage.write(storage.destination(name, run, is_save=True), saved.dumps(run))
        note(f"saved {name}")
