"""How a perceptron learns. Start with `rules`.

The functions of the kernel, which `jit.KERNEL` lists, run both under numba and as plain Python (see `compiled`). So
they keep to what both understand: they take a table a row at a time, index single numbers, and write their results
into arrays that the caller made.
"""
