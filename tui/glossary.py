"""What each word and mark on the screen means."""

import re
from typing import NamedTuple

from perceptron_tui.model.learning.rules import RULES


class Term(NamedTuple):
    name: str
    meaning: str
    pattern: str = ""
    """How it looks on the screen, where that is not just its name."""

    def is_in(self, text: str) -> bool:
        return re.search(self.pattern or rf"\b{re.escape(self.name)}s?\b", text) is not None


TERMS = (
    Term(
        "o x", "points of two classes; further classes get further letters. A solid capital is guessed wrong.", "wrong"
    ),
    Term("shading", "which class the perceptron guesses at each place", "Points"),
    Term("learned", "the line where the sum is 0, and so the guess changes"),
    Term("true line", "the line that gave the points their classes. The perceptron never sees it."),
    Term("w", "the weights as an arrow, square to the line and toward the positive side", r"\bw\b"),
    Term("( )", "the point whose sum is in Step; a small triangle points to it in a binned", r"\(.{1,3}\)|[▸◂▾▴]"),
    Term("epoch", "one pass over all the points"),
    Term("wrong", "how many points the weights guess wrong; in Errors, after each epoch"),
    Term("update", "one change to the weights: each gains rate × error × its input"),
    Term("converged", "a whole epoch made no update, or the loss has stopped falling: training has nothing left to do"),
    Term("stalled", "a network's loss has not fallen for 300 epochs, though some points are still wrong"),
    Term("input", "one of a point's numbers, such as x1 across and x2 up"),
    Term(
        "weight",
        "what an input is multiplied by. Its bar points to its class, and is longer if it matters more.",
    ),
    Term("bias", "one more weight, whose input is always 1. It lets the line leave the origin."),
    Term("change", "how far each weight moved in the last step, or since the epoch began"),
    Term("#1", "a point's number: its row in the data", r"#\d"),
    Term("guess", "the class that the perceptron picks, by the sign of the sum of input × weight"),
    Term("target", "the class that the point really has"),
    Term("error", "target - guess, with the classes counted as 1 and -1 (or 1 and 0): 0 if the guess is right"),
    Term("rate", "how far an update moves the weights; + and - change it"),
    Term("seed", "the number that fixes all that is random, so that a run can be repeated"),
    Term("split", "to have each class wholly on a side of its own. If no line can, training never converges."),
    Term("tie", "a sum of exactly 0, on the line itself. The option `tie` says what it counts as."),
    Term("before", "where the line was before the last update; in the distance view, where the point was"),
    Term("[ ]", "a few points that no line can split, even by themselves", r"\[ \]"),
    Term("{ }", "the points nearest to the best line, which hold it in place", "hold the best"),
    Term("best", "the line that keeps furthest from every point"),
    Term(
        "margin",
        "the distance from the best line to its nearest points. "
        "The bound counts the bias as one more input, so its margin is a little less.",
    ),
    Term(
        "bound",
        "(R/margin)^2, the most updates that the classic rule can need from a zero start. "
        "R is the length of the longest point.",
        "bound |at most",
    ),
    Term("% #", "several classes share the cell; # if some of its points are wrong", "[%#] (both|mixed)"),
    Term("ö ẍ", "three in four or more of the cell's points are of that class", "mostly"),
    Term("out of view", "beyond the chart's edge. An arrow there points the way, and 0 shows all the points."),
    Term("distance", "how far a point is from the boundary. The axis is logarithmic, to show the near ones."),
    Term("slice", "a flat cut through two of many inputs, so a point may be drawn outside its own region"),
    Term("plane", "what a line is called among more than two inputs"),
    Term("features", "more inputs, made from the others, which let the boundary curve"),
    Term("scaled", "with each input moved and stretched to mean 0 and spread 1, which is how training sees it"),
    Term("shuffled", "the points come in a new order each epoch"),
    Term("kept", "the weights that the rule gives as its answer"),
    Term("working", "the weights that go on learning, where the rule answers with others"),
    Term("test", "rows that are held out of training, to show how it does on new data; H draws them", "test|held out"),
    Term("loss", "how far the sums are from their targets, on average. The rule steps downhill on it."),
    Term("pinned", "an earlier run, kept by p to compare with"),
    Term("flat to", "nothing changes from the chart's edge up to that epoch"),
    Term(
        "rest",
        "all the other classes together. With over two, each class has a perceptron, and the highest sum wins.",
        r"\brest\b|class .* C",
    ),
    Term("pixels", "the inputs laid out as an image, and each weight drawn where its pixel is"),
    Term("path", "where two of the weights have been, update by update"),
    Term("confusion", "how often each true class was guessed as each class"),
    Term("textbook", "start at zero, rate 1, points in order, and a tie counts as wrong: w += y×input"),
    Term("zero start", "the weights before any training: random, zero, or your own", "start"),
    Term("Σ", "the sum of all the products", "Σ"),
    Term(
        "sign, step",
        "activations: they turn the sum into a guess of 1 or -1, and 1 or 0",
        "sign|activation|step [│\\]]",
    ),
    Term("sigmoid", "1/(1 + e^-sum), which turns a sum into a probability"),
    Term("noise", "the share of the points whose class was flipped at random"),
    Term(
        "Updates", "each update so far. The arrows or a click go to one, and its border counts each point's mistakes."
    ),
    Term(
        "hidden",
        "layers of units between the inputs and the output. Each unit is a perceptron with a smooth activation.",
        "hidden|Network",
    ),
    Term(
        "h1, h2.3",
        "the first hidden unit; the third of the second layer. Its tile shows its output over the chart.",
        r"\bh\d|layer",
    ),
    Term(
        "tanh, relu",
        "what a hidden unit does to its sum: squeeze it between -1 and 1, or cut it off below 0",
        "tanh|relu",
    ),
    Term("forward", "from the inputs to the output, each unit works out its sum and its output"),
    Term("backward", "from the output back, a unit's error is its slope times the errors that it feeds, weighted"),
    Term("dead", "a unit that gives one output for all the points, where it has no slope, and so cannot learn"),
    Term(
        "kernel",
        "how alike two points are. The sum is over the training points: each one's weight × its kernel.",
        "kernel|Gram",
    ),
    Term("count", "how many updates a point has caused. Those with any carry the boundary.", "count|carry"),
    Term(
        "argmax",
        "the classes learn together: a mistake moves the true class's weights and its rival's",
        "argmax|beats|loses to",
    ),
    Term("softmax", "turns the classes' sums into probabilities that add up to 1"),
    Term("batch", "points whose updates are worked out from the same weights, and then made at once"),
    Term("l1, l2", "penalties that pull the weights toward 0 at every point", r"\bl[12]\b|shrink"),
    Term("balanced", "a rare class's updates are made larger, so that all classes count alike", "balance"),
    Term("edited", "points were added, flipped or deleted with the cursor"),
    *(Term(name, f"the rule that {rule.about}") for name, rule in RULES.items() if name not in rule.parameters),
)
