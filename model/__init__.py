"""The perceptron with no screen and no disk: values in, values out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from perceptron_tui.model.dataset import Dataset
    from perceptron_tui.model.errors import InputError
    from perceptron_tui.model.examples import example
    from perceptron_tui.model.perceptron import Perceptron
    from perceptron_tui.model.problem import Edit, Setup, Source
    from perceptron_tui.model.run import Run
    from perceptron_tui.model.settings import Settings

__all__ = ["Dataset", "Edit", "InputError", "Perceptron", "Run", "Settings", "Setup", "Source", "example"]


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `--help` need not wait for numpy."""
    if name in __all__:
        for module in "settings", "run", "problem", "perceptron":
            if hasattr(found := import_module(f"{__name__}.{module}"), name):
                return getattr(found, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
