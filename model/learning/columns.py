"""The numbered columns of the kernel's tables. Outside it, `State`, `Counts` and `Step` give them by name."""

# A perceptron's tally. SCORE is the pocket's count of wrong points, or the latest loss.
EPOCH_UPDATES, ALL_UPDATES, STEPS, SCORE, CONVERGED = range(5)
TALLY_WIDTH = 5

# An epoch's counts.
UPDATES, WRONG, LOSS, TEST_WRONG, TEST_LOSS = range(5)
COUNTS_WIDTH = 4
"""Only a network has a column more, for TEST_LOSS."""

# The latest step.
POINT, SUM, ERROR = range(3)
STEP_WIDTH = 3

# A row of the trace goes on with the latest step, and then the learner's weights.
AT_EPOCH, AT_PLACE, LEARNER, FIRST_OF_STEP = range(4)
FIRST_WEIGHT = FIRST_OF_STEP + STEP_WIDTH
