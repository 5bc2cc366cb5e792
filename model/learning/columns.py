"""The numbered columns of the kernel's tables. Outside it, `State`, `Counts` and `Step` give them by name."""

# A perceptron's tally. SCORE is the pocket's count of wrong points, or the latest loss.
EPOCH_UPDATES, ALL_UPDATES, STEPS, SCORE, CONVERGED = range(5)
TALLY_WIDTH = 5

# An epoch's counts.
UPDATES, WRONG, LOSS, TEST_WRONG = range(4)
COUNTS_WIDTH = 4

# The latest step.
POINT, SUM, ERROR = range(3)
STEP_WIDTH = 3
