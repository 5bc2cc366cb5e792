"""How a perceptron learns. Start with `linear`, and then read `kernel` and `network`.

Each of those has a training loop, which runs both compiled by numba and as plain Python (see `jit`). So the loops, and
the functions that they call, keep to what both understand. They index a table one row at a time, as in `x[i][j]`, and
they write their results into arrays that the caller made.
"""
