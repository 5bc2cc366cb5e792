"""The views that `v` goes through, as descriptions."""

from collections.abc import Callable

from perceptron_tui.tui.charts import distance, inside, matrices, path, pixels, scatter
from perceptron_tui.tui.charts.description import Gallery, Matrix, Plot, Room
from perceptron_tui.tui.state.scene import Scene

Describe = Callable[[Scene, Room], Plot | Gallery | Matrix]
VIEWS: dict[str, Describe] = {
    "scatter": scatter.describe,
    "distance": distance.describe,
    "pixels": pixels.describe,
    "hidden": inside.describe,
    "path": path.describe,
    "gram": matrices.gram,
    "confusion": matrices.confusion,
}
