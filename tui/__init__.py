"""All that touches a terminal or a disk."""

PROGRAM = "perceptron-tui"
