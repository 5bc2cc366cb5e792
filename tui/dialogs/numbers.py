"""Typing weights, a point, or an epoch."""

from typing import TYPE_CHECKING

from perceptron_tui.model.errors import InputError
from perceptron_tui.model.settings import numbers, whole
from perceptron_tui.tui import actions
from perceptron_tui.tui.dialogs.form import Field, Form
from perceptron_tui.tui.words import brief

if TYPE_CHECKING:
    from collections.abc import Sequence

    from perceptron_tui.tui.session import Session


def _listed(names: "Sequence[str]") -> str:
    return ", ".join(names if len(names) < 6 else [*names[:2], "…", *names[-2:]])


def _read(text: str, names: "Sequence[str]") -> tuple[float, ...]:
    if len(found := numbers(text)) != len(names):
        raise InputError(f"needs {len(names)} numbers ({_listed(names)}), not {len(found)}")
    return found


def ask_weights(session: "Session") -> None:
    run, unit = session.run, session.view.unit
    names = (*run.problem.names, *["bias"] * run.settings.bias)

    def submit(texts: dict[str, str]) -> None:
        weights = run.weights.copy()
        weights[unit, : len(names)] = _read(texts["weights"], names)
        session.go(run.from_weights(weights))

    text = ", ".join(brief(w, 6) for w in run.weights[unit, : len(names)].tolist())
    about = f"For {_listed(names)}, in the data's own units. A new run starts from them."
    Form(session, "Type weights", [Field("weights", text, about)], submit)


def ask_point(session: "Session") -> None:
    view, names = session.view, session.run.data.inputs

    def submit(texts: dict[str, str]) -> None:
        point = _read(texts["point"], names)
        session.run.probe(point, view.unit)  # refuses a point whose features are too large
        view.cursor = point

    text = ", ".join(brief(value, 12) for value in view.cursor or ())
    about = f"{_listed(names)}. The cursor goes there; then o or x adds a point."
    Form(session, "Exact coordinates", [Field("point", text, about)], submit)


def ask_epoch(session: "Session") -> None:
    last = session.run.history.counts.length
    field = Field("epoch", str(session.run.epoch), f"From 0 to {last}.")
    Form(session, "Go to an epoch", [field], lambda texts: actions.go_to(session, whole(0, last)(texts["epoch"])))
