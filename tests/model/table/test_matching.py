from dataclasses import replace

import pytest

from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.table import make_dataset, match_dataset, match_inputs, parse_table
from perceptron_tui.model.errors import InputError

TRAINING = "id,size cm,coat,kind\n1,4,long,cat\n2,20,short,dog\n3,1,short,fish\n"


def table(text):
    return parse_table(text.encode(), "new.csv")


def like(text=TRAINING, **choices):
    return make_dataset(table(text), Choices(**choices))


@pytest.mark.parametrize(
    "text",
    [
        "KIND;Coat;more;Size_cm\nDog;SHORT;x;7\ncat;long;y;8\ncat;curly;z;9\n",
        "1,7,short,dog\n2,8,long,cat\n3,?,long,cat\n",
        "7,short,dog\n8,long,cat\n9,long,\n",
    ],
)
def test_test_rows_get_the_same_inputs_and_classes(text):
    data = match_dataset(table(text), like())
    assert (data.name, data.inputs, data.classes) == ("new.csv", like().inputs, ("cat", "dog", "fish"))
    assert (data.x.tolist(), data.y.tolist(), data.skipped) == ([[7, 1], [8, 0]], [1, 0], 1)


@pytest.mark.parametrize(
    ("choices", "y"),
    [
        ({"positive": "dog"}, [0, 1, 0]),
        ({"negative": "dog"}, [1, 0, 1]),
        ({"positive": "cat", "negative": "dog"}, [1, 0]),
    ],
)
def test_other_classes_go_where_they_went_in_training(choices, y):
    assert match_dataset(table("1,long,cat\n2,long,dog\n3,long,cow\n"), like(**choices)).y.tolist() == y


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,long,cat\n2,long,cow\n", "new.csv: line 2, column 3 .*'cow' is not one of the classes cat, dog, fish"),
        ("size cm,coat\n1,long\n", "no column kind"),
        ("length,coat,kind\n1,long,cat\n", "no column size cm"),
        ("1,cat\n2,dog\n", "there are 2 columns, but the run needs 2"),
    ],
)
def test_test_rows_that_do_not_match(text, message):
    with pytest.raises(InputError, match=message):
        match_dataset(table(text), like())


@pytest.mark.parametrize("text", ["7,short", "7,short,dog", "9,7,short", "9,7,short,dog", "coat,size cm\nshort,7"])
def test_one_row_with_or_without_id_and_label(text):
    assert match_inputs(table(text), like())[1].tolist() == [[7, 1]]


def test_a_first_row_of_known_words_is_no_header():
    assert match_inputs(table("long\nshort\n"), like(columns="coat"))[1].tolist() == [[0], [1]]


@pytest.mark.parametrize("text", ["1,2,+1\n3,4,-1\n", "label,Y,X\n1,2,1\n-1,4,3\n", "a,b,c\n1,2,1\n3,4,-1\n"])
def test_without_a_schema_the_inputs_are_plain_columns(text):
    data = match_dataset(table(text), replace(like("x,y,label\n0,0,-1\n1,1,1\n"), schema=None, classes=("-1", "+1")))
    assert (data.x.tolist(), data.y.tolist()) == ([[1, 2], [3, 4]], [1, 0])


def test_libsvm_rows_may_be_narrower_or_wider():
    trained = like("1 1:1 3:2\n0 2:1\n")
    assert match_dataset(table("1 1:5\n"), trained).x.tolist() == [[5, 0, 0]]
    assert match_inputs(table("2:5 9:1\n"), trained)[1].tolist() == [[0, 5, 0]]


@pytest.mark.parametrize("damage", [{"sources": []}, {"sources": 3}, {"label": 2}, {"width": "wide"}])
def test_a_damaged_schema_is_refused(damage):
    with pytest.raises(InputError, match="damaged"):
        match_dataset(table(TRAINING), replace(like(), schema={**like().schema, **damage}))
