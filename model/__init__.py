"""The perceptron with no screen and no disk: values in, values out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from perceptron_tui.model.analysis.trace import trace
    from perceptron_tui.model.data.dataset import Dataset
    from perceptron_tui.model.data.examples import example
    from perceptron_tui.model.data.problem import Edit, Setup, Source
    from perceptron_tui.model.errors import InputError
    from perceptron_tui.model.perceptron import Perceptron
    from perceptron_tui.model.runs.run import Run
    from perceptron_tui.model.settings import Settings

__all__ = ["Dataset", "Edit", "InputError", "Perceptron", "Run", "Settings", "Setup", "Source", "example", "trace"]

_MODULES = {
    "Dataset": "data.dataset",
    "Edit": "data.problem",
    "InputError": "errors",
    "Perceptron": "perceptron",
    "Run": "runs.run",
    "Settings": "settings",
    "Setup": "data.problem",
    "Source": "data.problem",
    "example": "data.examples",
    "trace": "analysis.trace",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `--help` need not wait for numpy."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
