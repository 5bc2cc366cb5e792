"""Makes the README's picture: `make screenshot`."""

from pathlib import Path

from keyboard import App
from perceptron_tui.tui.files.exports import as_svg

app = App("--seed 13 --theme dark", size=(110, 30)).press("tttm")
picture = as_svg(app.screen_lines)
app.close()
Path(__file__).with_suffix(".svg").write_text(picture, encoding="utf-8")
