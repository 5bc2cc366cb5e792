"""The lessons, as data. The figures in them are those of the real runs; a test plays each and checks every one."""

from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.lessons.lesson import ANY, Lesson, Task
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import TABLE_DEFAULTS, TEXTBOOK


def begun(run: Run) -> bool:
    return bool(run.epoch or run.state.place)


def converged(run: Run) -> bool:
    return run.converged


def hundred(run: Run) -> bool:
    return run.epoch >= 100


LESSONS = (
    Lesson(
        "A guess",
        {(12, 4): +1, (4, 10): -1},
        {"init": "0.5,-1", "bias": False, "rate": 0.01},
        (
            Task(
                "A perceptron sorts points into two classes, o (+1) and x (-1). It multiplies each of a point's "
                "inputs by a weight and adds them up: a sum above 0 means +1, and any other sum -1. The o has inputs "
                "(12, 4), and the weights are (0.5, -1). Check its sum in Step, below, and press s.",
                begun,
            ),
            Task(
                "So 12×0.5 + 4×-1 = 2 gives the guess +1, which matches its true class, the target. The line is "
                "where the sum is exactly 0, and the weights alone decide where it lies. Now make it guess wrong: "
                "press w, type 0.5,-2 and press Enter.",
                lambda run: bool(run.judge().wrong[0]),
                {"init": ANY},
            ),
        ),
        "The point stayed put, but the line swung past it, so it is now guessed -1. A capital O marks it as wrong. "
        "All that a perceptron knows is its weights, and learning is the search for good ones.",
    ),
    Lesson(
        "One mistake, one update",
        {(12, 4): -1, (6, -1): +1},
        {"init": "0.5,-1", "bias": False, "rate": 0.01},
        (
            Task(
                "This time the point (12, 4) should be -1; that is its target. Its sum is still 2, so the guess is "
                "+1, a mistake. The error is target - guess = -2, and each weight moves by rate × error × input. "
                "Press s, and watch the line.",
                begun,
            ),
            Task(
                "At rate 0.01 the first weight moved by 0.01×-2×12 = -0.24, and the second by 0.01×-2×4 = -0.08. "
                "That is one update. It turned the line from the dotted place to the solid one, past the point. "
                "Press s again, for the other point.",
                lambda run: run.epoch >= 1,
            ),
        ),
        "The other point was guessed right, so its error was 0 and nothing moved. That is the whole rule: leave a "
        "right guess alone, and after a wrong one nudge the weights toward the target. Here one update was enough.",
    ),
    Lesson(
        "Epochs",
        "line",
        {"target": "2x+1.5", "seed": 1},
        (
            Task(
                "These 150 points are o above the faint line y = 2x + 1.5 and x below it. The perceptron is never "
                "shown that line, only the points, and its random start gets 61 of them wrong. One pass over all the "
                "points is called an epoch. Press t to train one.",
                lambda run: run.epoch >= 1,
            ),
            Task(
                "Errors shows two counts for that epoch: 51 updates were made during it, and 41 points were still "
                "wrong after it. An update that mends one point can spoil another, so it takes many passes. Press "
                "space to let it play.",
                converged,
            ),
        ),
        "Epoch 19 made no update at all, and that is what converged means. The learned line is y = 1.75x + 1.45, not "
        "quite the target. A perceptron stops at the first line that gets every point right.",
    ),
    Lesson(
        "The learning rate",
        "line",
        {"points": 40, "seed": 19, "rate": 0.0001},
        (
            Task(
                "The rate sets how far each update moves the weights. Here it is tiny, 0.0001, beside start weights "
                "that are thousands of times larger. 14 of these points are wrong. Press T to train 100 epochs.",
                hundred,
            ),
            Task(
                "It crawls: after 100 epochs, 12 are still wrong. Now try the other extreme. Press o, type 1 and "
                "Enter to set the rate, and r to start again. Then press m, which goes to the next update, three "
                "times.",
                lambda run: run.state.updates >= 3,
                {"rate": 1},
            ),
            Task(
                "It oversteers: one update can be larger than the weights, and flings the line about. But what if "
                "the weights start at 0? Press o, go down to init, press → for zeros, and Enter. Then press T.",
                converged,
                {"rate": 1, "init": "zeros"},
            ),
            Task(
                "From zero at rate 1, it took 20 updates. Press p to pin this run. Then press o, type 0.001 and "
                "Enter, and press r and T. Will a rate a thousand times smaller be slower?",
                converged,
                {"rate": 0.001, "init": "zeros"},
            ),
        ),
        "No: the same 20 updates, and the same line. From zero, the rate scales every weight alike, and that never "
        "changes the sign of a sum. The rate matters only beside the size of the start weights.",
    ),
    Lesson(
        "The zero problem",
        "nand",
        {"init": "zeros", "rate": 1, "bias": False, "activation": "step"},
        (
            Task(
                "Three of these four points are o, and one of those is (0, 0). Its sum is 0 whatever the weights "
                "are, so its guess is always 0, the x class. Its update, rate × error × 0, moves nothing. Press T, "
                "and see whether 100 epochs help.",
                hundred,
            ),
            Task(
                "They do not: (0, 0) is still wrong, for any line would have to pass through it. The cure is the "
                "bias, one more weight whose input is always 1. It lets the line slide as well as turn. Press b to "
                "switch it on, and then T.",
                converged,
                {"bias": True},
            ),
        ),
        "It converged in epoch 6. The sum at (0, 0) is now just the bias, 3, so that guess is 1, and the line has "
        "left the origin. This is why nearly every perceptron has a bias.",
    ),
    Lesson(
        "Margins",
        "line",
        {"points": 10, "target": "0.5x+0.2", "seed": 2, "init": "zeros", "rate": 1},
        (
            Task(
                "These 10 points leave a wide gap between the classes, so many lines would do. The room that the "
                "best line leaves on each side is called the margin. It is on the bottom border: 0.283. Press T.",
                converged,
            ),
            Task(
                "That took just 5 updates. From a zero start it can never take more than the bound beside the "
                "margin, here 25.4. Now crowd the gap: press o, go to points, type 300 and press Enter. Then press "
                "T.",
                converged,
                {"points": 300},
            ),
        ),
        "The margin shrank to under 0.01, and it took 186 updates. The bound is (R/margin)², where R is the reach of "
        "the farthest point, so half the margin can cost four times the work. Slow is not the same as impossible.",
    ),
    Lesson(
        "XOR",
        "xor",
        TEXTBOOK,
        (
            Task(
                "XOR is 1 when just one of its two inputs is 1, so the two o lie on opposite corners. Try to picture "
                "a straight line with both o on one side and both x on the other. Then press T, and let the "
                "perceptron try.",
                hundred,
            ),
            Task(
                "It made 4 updates in every epoch and got nowhere, because no such line exists. But we can hand it a "
                "third input, x times y, that tells the corner (1, 1) apart. Press o, go down to features, press → "
                "for products, and Enter. Then press T.",
                converged,
                {"features": "products"},
            ),
        ),
        "It converged in epoch 12, with a weight of -5 on x*y to pull that corner down. The perceptron is unchanged: "
        "it still draws a flat boundary, but among three inputs, and seen on two that is a curve.",
    ),
    Lesson(
        "Noise, and the pocket",
        "line",
        {"points": 100, "noise": 0.1, "seed": 2, "rate": 0.1},
        (
            Task(
                "Real data has mistakes in it: here 10 of the 100 labels have been flipped. No line gets them all "
                "right, so there is always an update to make, and it can never converge. Press T, and watch Errors.",
                hundred,
            ),
            Task(
                "It never settles, and epoch 100 happened to leave 31 wrong. The pocket rule trains the same way, "
                "but keeps the best weights that it has met. Press p to pin this run. Then press o, go down to rule, "
                "press → for pocket, and Enter. Then press T.",
                hundred,
                {"rule": "pocket"},
            ),
        ),
        "The working weights wander just as before, but after 100 epochs the pocket holds a line with only 9 wrong. "
        "Its count can never rise. With noisy data, the last weights are seldom the best.",
    ),
    Lesson(
        "Real flowers",
        "iris",
        TABLE_DEFAULTS | {"rule": "classic", "test": 0.5, "seed": 3, "rate": 0.05},
        (
            Task(
                "These are real irises of two species, with four measurements each. Four inputs will not fit on a "
                "chart, so it shows each flower's distance from the boundary. 50 flowers are for training, and 50 "
                "more are hidden as a test. Press t until it converges.",
                converged,
            ),
        ),
        "All 50 training flowers are right, but the test column in Errors shows 4 of the unseen ones wrong. Only "
        "unseen data tells you how good a model is. Press v twice to see which species were confused. That is the "
        "course; Esc, then d, opens data of your own.",
        Choices(positive="virginica", negative="versicolor"),
    ),
)
