"""How a perceptron learns. Start with `rules`.

The functions of `rules`, `neuron`, `sums`, `answers`, `orders`, `judging` and `driver` run both under numba and as
plain Python (see `compiled`), so they keep to what both understand: they take a table a row at a time, index single
numbers, and write their results into arrays that the caller made.
"""
