"""The verdict for each family: whether the kind of boundary that it learns can split the points."""

import numpy as np

from perceptron_tui.model.analysis import separability
from perceptron_tui.model.analysis.separability import Elsewhere, Verdict, Wanted, always, here
from perceptron_tui.model.arrays import Floats, Labels
from perceptron_tui.model.data.features import Pipeline
from perceptron_tui.model.data.kernels import Kernel
from perceptron_tui.model.data.problem import Problem
from perceptron_tui.model.learning.state import TOGETHER
from perceptron_tui.model.runs.run import Run

MOST_CELLS = 20_000_000
"""Of a problem that is written out in a larger space."""


def subjects(run: Run) -> list[int]:
    """What gets a verdict: each perceptron; or all the classes together, where they are learned so."""
    return (
        [TOGETHER] if run.learner.learns_classes_together and run.problem.units > 1 else list(range(run.problem.units))
    )


def verdicts(run: Run) -> list[Verdict]:
    each = subjects(run)
    return [verdict_on(run, subject, share=1 / len(each)) for subject in each]


def verdict_on(
    run: Run, subject: int, wanted: Wanted = always, elsewhere: Elsewhere = here, share: float = 1.0
) -> Verdict:
    """A network's is that on a flat boundary. `share` is of the usual work; it gives up sooner if `wanted` says no."""
    problem, bias = run.problem, run.settings.bias
    search = separability.Search(wanted, elsewhere, share)
    if subject == TOGETHER:
        return _together(problem, bias, search)
    positive = problem.y == problem.positive(subject)
    if kernel := problem.pipeline.kernel:
        return _in_kernel_space(problem, kernel, positive, bias, search)
    return search.decide(problem.x, positive, bias, problem.raw, Pipeline(problem.pipeline.sets))


def _in_kernel_space(
    problem: Problem, kernel: Kernel, positive: np.ndarray, bias: bool, search: separability.Search
) -> Verdict:
    if kernel.kind == "linear":
        return search.decide(kernel.centres, positive, bias, problem.raw, Pipeline(problem.pipeline.sets))
    _, first, places = np.unique(kernel.centres + 0.0, axis=0, return_index=True, return_inverse=True)
    clashes = np.flatnonzero(positive != positive[first[places.ravel()]])
    if len(clashes):
        return Verdict(False, witnesses=(int(first[places.ravel()[clashes[0]]]), int(clashes[0])))
    if kernel.kind == "rbf":  # its Gram matrix of different points is positive definite, so any sums can be had
        return Verdict(True)
    if space := kernel.space(MOST_CELLS):
        products, factors = space
        return search.decide(products * factors, positive, bias, products)
    return Verdict(search.decide(problem.x, positive, bias).separable or None)


def _together(problem: Problem, bias: bool, search: separability.Search) -> Verdict:
    """By Kesler's construction: each point and each other class make one point, which one plane must have above it."""
    classes = problem.units
    count, inputs = problem.x.shape
    unscaled = Pipeline(problem.pipeline.sets)
    if count * (classes - 1) * classes * (inputs + 1) > MOST_CELLS:
        # Too large for that; but it is enough that each class can be split from the rest.
        each = search._replace(share=search.share / classes)
        alone = (each.decide(problem.x, problem.y == k, bias, problem.raw, unscaled) for k in range(classes))
        return Verdict(all(verdict.separable for verdict in alone) or None)
    x, raw = (_kesler(rows, problem.y, classes, bias) for rows in (problem.x, unscaled.apply(problem.raw)))
    verdict = search.decide(x, np.ones(len(x), np.bool_), False, raw)
    witnesses = tuple(sorted({row // (classes - 1) for row in verdict.witnesses}))
    return Verdict(verdict.separable, verdict.margin, verdict.bound, witnesses)


def _kesler(x: Floats, y: Labels, classes: int, bias: bool) -> Floats:
    """The point under its own class's weights, and minus the point under the other's."""
    with_bias = np.column_stack([x, np.ones(len(x))]) if bias else x
    points, others = np.nonzero(y[:, None] != np.arange(classes))
    rows = np.zeros((len(points), classes, with_bias.shape[1]))
    rows[np.arange(len(points)), y[points]] = with_bias[points]
    rows[np.arange(len(points)), others] = -with_bias[points]
    return rows.reshape(len(points), classes * with_bias.shape[1])
