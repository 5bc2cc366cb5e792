from keyboard import App
from perceptron_tui.tui.state import verdicts


def test_a_question_is_answered_once(monkeypatch):
    asked, decide = [], verdicts.verdict_on
    monkeypatch.setattr(verdicts, "verdict_on", lambda *given: asked.append(given) or decide(*given))
    app = App("and --textbook").press("tTr+v")
    assert "at most 51 updates" in app.text
    assert len(asked) == 1
    assert "at most 51 updates" in app.press("dor<enter>u").text
    assert len(asked) == 2
