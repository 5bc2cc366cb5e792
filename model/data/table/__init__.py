"""Data files: bytes to a table of cells, and a table to labelled points. Importing this loads pyarrow."""

from perceptron_tui.model.data.table.building import make_dataset
from perceptron_tui.model.data.table.formats import parse_table
from perceptron_tui.model.data.table.matching import match_dataset, match_inputs, with_labels
from perceptron_tui.model.data.table.table import Decisions, Table

__all__ = ["Decisions", "Table", "make_dataset", "match_dataset", "match_inputs", "parse_table", "with_labels"]
