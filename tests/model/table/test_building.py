import json

import pytest

from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.table import make_dataset, parse_table
from perceptron_tui.model.errors import InputError, LabelQuestion

PETS = """PetId,name,weight,coat,sex,chip,kind
1,Ada,4.5,long,F,,cat
2,Bo,20,Short,M,,dog
3,Cy,NA,long,f,7,cat
4,Di,0.1,none,M,,fish
5,Ed,5,short ,F,, CAT
6,Flo,3,short,F,,cat
"""


def load(text, **choices):
    return make_dataset(parse_table(text.encode(), "f.csv"), Choices(**choices))


def rows(pattern, count=30):
    return "".join(pattern.format(n=n, half=n / 2, two=n % 2, three=n % 3) + "\n" for n in range(count))


def test_what_is_read_and_decided():
    data = load(PETS, missing="skip")
    assert data.inputs == ("weight", "coat=long", "coat=none", "coat=short", "sex=M")
    assert data.x.tolist() == [[4.5, 1, 0, 0, 0], [20, 0, 0, 1, 1], [0.1, 0, 1, 0, 1], [5, 0, 0, 1, 0], [3, 0, 0, 1, 0]]
    assert data.x.flags.c_contiguous
    assert (data.name, data.y.tolist(), data.y.dtype) == ("f.csv", [0, 1, 2, 0, 0], "int8")
    assert data.note == (
        "5 rows (1 skipped for missing cells), 5 inputs; label kind: cat, dog, fish; gaps in weight; "
        "as 0/1 inputs: coat, sex; "
        "left out: PetId (id), name (text), chip (mostly empty); "
        "taken as one: cat = CAT, short = Short, F = f; read as comma-separated, header"
    )
    assert json.loads(json.dumps(data.schema)) == {
        "width": 7,
        "named": True,
        "label": 7,
        "others": "refused",
        "missing": "skip",
        "sources": [
            {"name": "weight", "column": 3},
            {"name": "coat", "column": 4, "values": ["long", "none", "short"]},
            {"name": "sex", "column": 5, "values": ["F", "M"]},
        ],
    }


@pytest.mark.parametrize(
    ("text", "label", "inputs"),
    [
        ("CLASS,a,b\n" + rows("{two},{half},{three}"), "CLASS", ("a", "b")),
        (rows("{half},{two},{three}"), "x3", ("x1", "x2")),
        ("Gender,age,bought\n" + rows("{two},{half},{three}").replace(",2\n", ",0\n"), "bought", ("Gender", "age")),
        (rows("{two},{half},{n}"), "x1", ("x2", "x3")),
        ("index,acid,y,id\n" + rows("{n},{half},{two},{n}"), "y", ("acid",)),
        ("ticket,a,y\n" + rows("{n},1,{two}") + rows("PC {n},1,{two}", 10), "y", ("a",)),
    ],
)
def test_the_label_is_found(text, label, inputs):
    data = load(text)
    assert (data.label, data.inputs) == (label, inputs)


@pytest.mark.parametrize(
    ("text", "candidates"),
    [
        (rows("{two},{three},{half}"), ("x1", "x2")),
        ("a,b\n" + rows("{n},{half}"), ("a", "b")),
        ("class,a,target\n" + rows("{two},{half},{three}"), ("class", "target")),
        (rows("{two},{half},{three}"), ("x1", "x3")),
        (rows("{half},{two},7"), ("x2",)),
        ("PassengerId,Lived,Fare,Port\n" + rows("{n},{two},{half},P{three}"), ("Lived", "Port")),
    ],
)
def test_an_open_label_is_a_question(text, candidates):
    with pytest.raises(LabelQuestion, match=r"f\.csv: cannot tell.*--label") as question:
        load(text)
    assert question.value.candidates == candidates
    assert load(text, label=candidates[0]).label == candidates[0]


@pytest.mark.parametrize(
    ("labels", "classes", "y"),
    [
        ("1 -1 1.0 +1", ("-1", "1"), [1, 0, 1, 1]),
        ("10 9 10", ("9", "10"), [1, 0, 1]),
        ("Yes no yes. Yes", ("no", "Yes"), [1, 0, 1, 1]),
        ("+ - +", ("-", "+"), [1, 0, 1]),
        ("none soft none", ("none", "soft"), [0, 1, 0]),
    ],
)
def test_classes_and_their_order(labels, classes, y):
    data = load("".join(f"{n},{label}\n" for n, label in enumerate(labels.split())))
    assert (data.classes, data.y.tolist()) == (classes, y)


@pytest.mark.parametrize(
    ("choices", "classes", "y"),
    [
        ({"positive": "DOG"}, ("not dog", "dog"), [0, 1, 0, 0, 0]),
        ({"negative": "cat"}, ("cat", "not cat"), [0, 1, 1, 0, 0]),
        ({"positive": "cat", "negative": "fish"}, ("fish", "cat"), [1, 0, 1, 1]),
        ({"label": "5", "positive": "f"}, ("M", "F"), [1, 0, 0, 1, 1]),
    ],
)
def test_chosen_classes(choices, classes, y):
    data = load(PETS, missing="skip", **choices)
    assert (data.classes, data.y.tolist(), data.skipped) == (classes, y, 1)


def test_chosen_columns():
    assert load(PETS, columns="Weight, 1").inputs == ("weight", "PetId")
    data = load(PETS, ignore="weight,4")
    assert (data.inputs, data.skipped) == (("sex=M",), 0)
    assert load("a,b,class\n1,2,0\n2,1,1\n", columns="a,class").inputs == ("a",)


@pytest.mark.parametrize(
    ("text", "choices", "message"),
    [
        (PETS, {"label": "age"}, "--label: there is no column 'age'; choose from PetId, name, .* or 1 to 7"),
        (PETS, {"ignore": "8"}, "--ignore: there is no column '8'"),
        (PETS, {"positive": "cow"}, "no class 'cow'; choose from cat, dog, fish"),
        (PETS, {"positive": "cat", "negative": "Cat"}, "the same class"),
        (PETS, {"ignore": "3,4,5"}, "no column is left as an input"),
        ("1,1\n2,1\n3,1\n", {}, "only one class"),
        ("1\n2\n", {}, "only one column"),
        ("?,1,0\n1,?,1\n", {"missing": "skip"}, "no rows are left"),
        ("1,0\ninf,1\n", {}, "line 2, .* too large"),
        ("1,0\n-1e101,1\n", {}, "line 2, .* too large"),
        ("1,0\n2,1\n3,yes\n", {}, "line 3, column 2 .*'yes' is not a number"),
        ("a,label\n" + rows("1,{n}", 101), {}, "over the limit of 100 classes"),
        ("a,b\n" + rows("v{n},{two}", 5001), {"columns": "a"}, "over the limit of 5,000 inputs"),
        (rows("v{three}," * 1700 + "{two}", 9), {}, "5,100 inputs are over the limit"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_refusals(text, choices, message):
    with pytest.raises(InputError, match=message):
        load(text, **choices)
