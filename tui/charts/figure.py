"""A chart's description as a figure for slides or a report. Only this needs matplotlib, the extra `figures`."""

import io
import os
from importlib.util import find_spec
from pathlib import Path

from perceptron_tui.model.errors import InputError
from perceptron_tui.tui import PROGRAM
from perceptron_tui.tui.charts.description import Gallery, Matrix, Room
from perceptron_tui.tui.charts.views import Describe
from perceptron_tui.tui.state.scene import Scene

FORMATS = ("svg", "png", "pdf")
ENDINGS = ".svg, .png or .pdf"
MAKER = f"{PROGRAM} figure"
"""In each figure's metadata, so that it can be told from a file that must not be replaced."""
ROOM = Room(200, 80)
STYLE = {
    "text.parse_math": False,  # a column called $a$ stays as it is
    "svg.fonttype": "none",
    "svg.hashsalt": PROGRAM,
    "font.size": 11,
}


def format_of(name: str) -> str:
    kind = os.path.splitext(name)[1].lstrip(".").lower()
    if kind not in FORMATS:
        raise InputError(f"a figure's name must end in {ENDINGS}, not {name!r}")
    if not find_spec("matplotlib"):
        raise InputError(f"figures need matplotlib: pip install '{PROGRAM}[figures]', or in a clone '.[figures]'")
    return kind


def check_replaceable(path: Path) -> None:
    """As a save replaces only a saved run."""
    try:
        content = path.read_bytes() if path.exists() else b""
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    if content and MAKER.encode() not in content:
        raise InputError(
            f"{path} exists and is not marked as a figure of this program; delete it or choose another name"
        )


def draw(describe: Describe, scene: Scene, kind: str) -> bytes:
    # No window is opened, and matplotlib will not load if this names a backend that it lacks, as Jupyter's may.
    os.environ.pop("MPLBACKEND", None)
    import warnings

    import matplotlib.style

    from perceptron_tui.tui.charts import fonts, matplotlib_figure

    run = scene.run
    described = describe(scene, ROOM)
    out = io.BytesIO()
    title = f"{run.data.name}: epoch {run.epoch}, {scene.wrong} of {len(run.problem.y)} wrong"
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # an SVG holds text, for which its viewer finds fonts
        if isinstance(described, Gallery):
            figure = matplotlib_figure.gallery(described, title)
        elif isinstance(described, Matrix):
            figure = matplotlib_figure.matrix(described, title)
        else:
            figure = matplotlib_figure.plot(described, title, ROOM.aspect)
        if kind != "svg":
            fonts.make_legible(figure)
        figure.savefig(out, format=kind, dpi=200, bbox_inches="tight", metadata={"Creator": MAKER})
    return out.getvalue()
