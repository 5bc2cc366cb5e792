import io

import pytest

from perceptron_tui.model import Run, Settings, Setup, Source
from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.table import make_dataset, parse_table
from perceptron_tui.model.errors import InputError
from perceptron_tui.tui.files import predictions
from perceptron_tui.tui.reports.spreadsheet import cell

TRAINING = "size,coat,kind\n1,long,cat\n9,short,dog\n"


def predict(text, training=TRAINING):
    like = make_dataset(parse_table(training.encode(), "old"), Choices())
    out = io.BytesIO()
    table = parse_table(text.encode(), "new")
    over_five = Settings(init=(1, *[0] * (len(like.inputs) - 1), -5))
    unjudged, _ = predictions.write_predictions(table, Run.start(Setup(Source("old"), like), over_five), out)
    return out.getvalue().decode(), unjudged


def test_every_row_comes_back_with_its_own_cells(monkeypatch):
    monkeypatch.setattr(predictions, "_CELLS_AT_ONCE", 6)
    assert predict('Coat;note;SIZE\nlong;"say ""hi""";7,5\ncurly;b;1\n;;\nshort;c;?\nshort;d;2\n') == (
        'Coat,note,SIZE,predicted\nlong,"say ""hi""","7,5",dog\ncurly,b,1,\n,,,\nshort,c,?,\nshort,d,2,cat\n',
        3,
    )


def test_one_row_one_column_or_no_rows():
    assert predict("7,long") == ("x1,x2,predicted\n7,long,dog\n", 0)
    assert predict("7\n-2\n", "1,-1\n9,1\n") == ("x1,predicted\n7,1\n-2,-1\n", 0)
    assert predict("size,coat\n") == ("size,coat,predicted\n", 0)


def test_libsvm_rows_come_back_in_full():
    assert predict("0 2:1.5\n", "0 1:1\n1 2:9\n") == ("label,x1,x2,predicted\n0,0,1.5,0\n", 0)


def test_a_stray_word_is_an_error():
    with pytest.raises(InputError, match="new: line 3, column 1"):
        predict("size,coat\n1,long\nten,long\n")


@pytest.mark.parametrize("text", ["=1+1", "@x", "+cmd", "-a", "-1+2", "-inf"])
def test_formulas_stay_text(text):
    assert cell(text) == "'" + text
    written, _ = predict(f"a,{text}y\n9,{text}\n", f"a,label\n1,!\n9,{text}x\n")
    assert written == f"a,'{text}y,predicted\n9,'{text},'{text}x\n"


@pytest.mark.parametrize("text", ["-1", "+1", "-.5", "-1.5e-3", "-", "a=b", "length [cm]", ""])
def test_numbers_and_plain_text_are_untouched(text):
    assert cell(text) == text
    assert predict(f"a,note\n9,{text}\n1,x\n", "a,b\n1,0\n9,1\n")[0] == f"a,note,predicted\n9,{text},1\n1,x,0\n"


def test_escape_codes_do_not_reach_the_terminal():
    assert "\x1b" not in predict("size,coat,note\n1,long,\x1b]0;title\x07\n")[0]
