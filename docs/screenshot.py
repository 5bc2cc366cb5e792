"""Makes the README's picture: `make screenshot`."""

from pathlib import Path

from perceptron_tui.tui.dialogs.keeping import svg
from perceptron_tui.tui.opening import open_run
from perceptron_tui.tui.request import Request
from perceptron_tui.tui.screen import compose
from perceptron_tui.tui.session import Session

session = Session(open_run(Request.of("line", {"seed": 13})))
session.size = 100, 26
for key in "ttttttm":
    session.press(key)
    session.finish()
compose(session)  # asks for the verdict
session.findings.settle()
Path(__file__).with_suffix(".svg").write_text(svg(compose(session)), encoding="utf-8")
