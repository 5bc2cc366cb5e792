import threading

from perceptron_tui.tui.findings import Findings
from runs import built_in


def test_a_question_is_answered_once():
    findings, run, answers = Findings(), built_in("and"), threading.Semaphore(0)
    assert findings.of(run, 0) is None
    findings.settle()
    assert findings.of(run, 0).verdict.bound == 51
    threading.Thread(target=findings.serve, args=[answers.release], daemon=True).start()
    assert not answers.acquire(timeout=0.2)
    findings.of(built_in("or"), 0)
    assert answers.acquire(timeout=20)
