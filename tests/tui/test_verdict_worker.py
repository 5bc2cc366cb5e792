from keyboard import App
from perceptron_tui.model.analysis import separability


def test_a_question_is_answered_once(monkeypatch):
    asked, decide = [], separability.decide
    monkeypatch.setattr(separability, "decide", lambda x, *rest, **more: asked.append(x) or decide(x, *rest, **more))
    app = App("and --textbook").press("tTr+v")
    assert "bound 51" in app.text
    assert len(asked) == 1
    assert "bound 51" in app.press("dor<enter>u").text
    assert len(asked) == 2
