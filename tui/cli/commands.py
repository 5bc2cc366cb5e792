"""`train`, `predict` and `trials`: no screen, and no Textual."""

import contextlib
import json
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from perceptron_tui.model.analysis import outcome, separability, validation, verdict
from perceptron_tui.model.analysis.trials import Experiment
from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.errors import InputError, OneClass
from perceptron_tui.model.learning.trainer import Limits
from perceptron_tui.model.runs import saved
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import Settings
from perceptron_tui.model.words import counted, printable
from perceptron_tui.tui import processes
from perceptron_tui.tui.cli.opening import open_run
from perceptron_tui.tui.cli.progress import Meter, note
from perceptron_tui.tui.files import loading, storage
from perceptron_tui.tui.files.request import Request, random_seed
from perceptron_tui.tui.reports import training, wording
from perceptron_tui.tui.reports import trials as trials_report

ALONE, LONGEST_SLICE = 0.05, 0.01
"""Seconds of trials before other processes are worth starting; and the most that one slice counts for."""
OTHER_SEEDS = 200
MOST_BATCHES = 2000


def train(request: Request, limits: Limits, as_json: bool, save: str | None, figure: str | None) -> None:
    run = _open(request, save, "")
    draw = None if figure is None else _figure_writer(figure, run)
    with processes.meanwhile(partial(_verdicts_and_advice, run, with_advice=not as_json)) as found:
        with Meter("validating") as progress:
            best = validation.best_epochs(run, limits, progress)
        run = _trained(run, limits._replace(epochs=best) if best else limits)
        stopped = outcome.ending(run) or ("validation" if run.epoch == best else "limit")
        _save(run, save)
        verdicts, remedy = found.result()
    if as_json and run.data.note:
        note(run.data.note)
    for remark in training.remarks(run) if as_json else []:
        note(remark)
    if trouble := wording.trouble(run):
        note(trouble)
    if as_json:
        print(json.dumps(training.as_json(run, verdicts, stopped), allow_nan=False))
    else:
        print("\n".join(map(printable, training.as_lines(run, verdicts, remedy, stopped))))
    if draw:  # last, so that a figure that fails does not cost the report
        draw(run)


def _verdicts_and_advice(run: Run, with_advice: bool) -> tuple[list[separability.Verdict], Settings | None]:
    verdicts = verdict.verdicts(run)
    if with_advice and verdicts[0].separable is False and run.problem.units == 1 and run.learner.is_linear:
        return verdicts, separability.advice(run.problem, run.settings, 0)
    return verdicts, None


def _figure_writer(name: str, start: Run) -> Callable[[Run], None]:
    """Whatever is wrong with the name is said now, and not after a long training."""
    from perceptron_tui.tui.charts import figure
    from perceptron_tui.tui.charts.views import VIEWS
    from perceptron_tui.tui.state.scene import Scene
    from perceptron_tui.tui.state.view import View

    kind = figure.format_of(name)
    path = storage.destination(name, start, is_save=False)
    figure.check_replaceable(path)

    def write(run: Run) -> None:
        view = View.of(run)
        figure.check_replaceable(path)
        verb = "replaced" if path.exists() else "saved"
        storage.write(path, figure.draw(VIEWS[view.chart], Scene(run, view), kind))
        note(f"{verb} {name}")

    return write


def predict(path: str, data: str, told: Choices, with_scores: bool) -> None:
    from perceptron_tui.tui.files.predictions import write_predictions

    with Meter("reading") as progress:
        if not isinstance(run := loading.read_file(path, progress), Run):
            raise InputError(f"{path} is not a saved run; predict takes the run first, then the data")
        choices = Choices.from_texts(run.problem.setup.source.choices.for_further_rows().given() | told.given())
        table = loading.read_data(data, progress, choices).table
    unjudged, filled = write_predictions(table, run, sys.stdout.buffer, choices.missing, with_scores)
    if table.passed:
        note(f"left out: {', '.join(table.passed)}")
    if filled:
        note(f"{counted(filled, 'row')} had gaps, which were filled from the training rows")
    if unjudged:
        rows = counted(unjudged, "row")
        note(f"{rows} could not be judged, for a missing or unknown value; predicted is empty there")


def trials(request: Request, limits: Limits, as_json: bool, save: str | None, runs: int, vary: str) -> None:
    run, seed = _open_for_trials(request, save, vary)
    experiment = Experiment(run, runs, vary, limits, seed)
    with Meter("trials") as progress:
        for _ in _on_every_core(experiment):
            progress(experiment.done / experiment.wanted)
    results = experiment.results
    if save is not None:
        everything = [(label, trial) for label, done in results.items() for trial in done]
        label, slowest = max(everything, key=lambda pair: (pair[1].updates, not pair[1].one_class))
        _save(_trained(experiment.start_of(label, slowest), limits), save)
    if as_json and run.data.rival_labels:
        note(run.data.note)
    if as_json:
        print(json.dumps(trials_report.as_json(results, experiment.seed), allow_nan=False))
    else:
        first = replace(run, settings=run.settings.with_seed(experiment.seed))
        print("\n".join(map(printable, trials_report.as_lines(first, results))))


def _open_for_trials(request: Request, save: str | None, vary: str) -> tuple[Run, int]:
    """A run with their settings, and the first seed. That seed may draw only one class, just as any other may."""
    try:
        run = _open(request, save, vary)
        return run, run.settings.seed
    except OneClass:
        seed = request.given.get("seed", random_seed())
        for other in range(OTHER_SEEDS):
            with contextlib.suppress(OneClass):
                return _open(replace(request, given={**request.given, "seed": other}), save, vary), seed
        raise


def _on_every_core(experiment: Experiment) -> Iterator[None]:
    """As `Experiment.slices`. Each trial depends only on its seed, so the results are the same."""
    spent, last = 0.0, time.monotonic()
    for _ in experiment.slices():
        yield
        spent, last = spent + min(time.monotonic() - last, LONGEST_SLICE), time.monotonic()
        if spent > ALONE and processes.has_spare_cores():
            break
    size = max(experiment.done, experiment.wanted // MOST_BATCHES, 1)
    batches = [
        (label, first, min(size, experiment.runs - first))
        for label, done in experiment.results.items()
        for first in range(len(done), experiment.runs, size)
    ]
    if batches:
        with processes.calls(lambda *batch: list(filter(None, experiment.trials(*batch))), batches) as futures:
            for (label, _, _), future in zip(batches, futures, strict=True):
                experiment.results[label] += future.result()
                yield


def _open(request: Request, save: str | None, vary: str) -> Run:
    run = open_run(request, vary)
    if save is not None:
        storage.destination(save, run, is_save=True)  # better to fail before a long training than after it
    return run


def _trained(start: Run, limits: Limits) -> Run:
    run = start
    with Meter("training") as progress:
        for run in start.slices(limits):
            progress((run.epoch - start.epoch + run.state.position / len(run.problem.x)) / max(limits.epochs, 1))
    if run.stopped and run.room:
        raise InputError(run.stopped)
    if run.stopped:
        note(run.stopped)
    return run


def _save(run: Run, name: str | None) -> None:
    if name is not None:
        storage.write(storage.destination(name, run, is_save=True), saved.dumps(run))
        note(f"saved {name}")
