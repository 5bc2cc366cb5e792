"""Side-by-side medians, and the lines that report them."""

import statistics
import time


def race(contenders, rounds):
    """Median milliseconds of each, warmed and then taken in turn so that noise falls on all alike."""
    times = {name: [] for name in contenders}
    for _ in range(rounds + 1):
        for name, job in contenders.items():
            start = time.perf_counter()
            job()
            times[name].append((time.perf_counter() - start) * 1e3)
    return {name: statistics.median(taken[1:]) for name, taken in times.items()}


def goal(what, value, least=None, most=None):
    met = value >= least if most is None else value <= most
    wanted = f"at least {least}" if most is None else f"at most {most}"
    print(f"  {what}: {value:.2f} (goal: {wanted}) {'met' if met else 'MISSED'}", flush=True)
