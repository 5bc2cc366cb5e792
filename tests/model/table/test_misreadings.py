"""Kinds of file that are easily misread, each beside files that only look like them."""

import io
import json

import numpy as np
import pandas as pd
import pytest
import scipy.io

from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.table import make_dataset, match_dataset, parse_table, with_labels
from perceptron_tui.model.errors import InputError

X = np.random.default_rng(0).normal(size=(12, 3)).round(2)
Y = np.arange(12) % 2


def table_of(content, **choices):
    return parse_table(content if isinstance(content, bytes) else content.encode(), "f", choices=Choices(**choices))


def load(content, **choices):
    data = make_dataset(table_of(content, **choices), Choices(**choices))
    assert json.loads(json.dumps(data.decisions)).keys() == data.decisions.keys()
    return data


def csv(header, rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in [header.split(), *rows] if row)


def written(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("place", [0, 1])
@pytest.mark.parametrize(
    "notes",
    [
        {3: '"great start', 14: 'broke at 12"'},
        {3: '"great start', 4: 'broke at 12"'},
        {3: '"great start', 4: 'a 5" nail'},
        {0: '"never closed'},
        {3: '"one', 9: '"two', 299: '"three'},
        {250: '"late', 280: 'end"'},
        {5: '"', 6: '"'},
        {3: '"stray', 8: '"quoted"', 20: '"two\nlines"'},
    ],
    ids=str,
)
def test_a_stray_quote_swallows_no_rows(separator, place, notes):
    rows = [[n % 7 + 0.5, n % 2] for n in range(300)]
    for n, row in enumerate(rows):
        row.insert(place, notes.get(n, f"item {n}"))
    data = load(csv("note size label" if place == 0 else "size note label", rows, separator))
    assert data.x[:, 0].tolist() == [n % 7 + 0.5 for n in range(300)]
    assert "stray quote" in data.note


@pytest.mark.parametrize(
    "cell", ["two\nlines", "a, b\nc, d", "well\nyes, no, maybe", "a\n\nb", 'say ""hi""\n', "a\n1,2"]
)
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_quoted_cell_may_still_span_lines(cell, place):
    rows = [[n % 7 + 0.5, n % 2] for n in range(30)]
    for n, row in enumerate(rows):
        row.insert(place, f'"{cell}"' if n % 9 == 3 else f"item {n}")
    names = ["size", "label"]
    names.insert(place, "note")
    data = load(csv(" ".join(names), rows))
    assert (len(data.y), "stray" in data.note) == (30, False)


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ("hid hId hed hEd " * 5, 4),
        ("a A b B " * 5, 4),
        ("mW MW kW " * 5, 3),
        ("Yes yes No no " * 5, 2),
        ("M m F f " * 5, 2),
        ("cat CAT Dog dog " * 5, 2),
        ("A B " * 9 + "a", 2),
        ("yes no " * 9 + "yEs", 2),
    ],
)
def test_letter_case_tells_codes_apart_but_not_words(labels, classes):
    text = csv("a class", [(n / 4, label) for n, label in enumerate(labels.split())])
    assert len(load(text).classes) == classes
    assert len(load(text, spellings="merge").classes) == len(set(labels.lower().split()))


@pytest.mark.parametrize("words", [["3+"], [">2"], ["3 or more"], ["3-5", "6+"], ["more"] * 3])
def test_a_scale_may_end_in_words(words):
    cells = [0, 1, 2] * 12 + words
    data = load(csv("children label", [(cell, n % 2) for n, cell in enumerate(cells)]))
    assert sorted(data.inputs) == sorted({f"children={cell}" for cell in cells})


@pytest.mark.parametrize("cells", [[0, 1, 2] * 9 + ["l"], [*range(40), "40+"], [0.5, 1.5] * 9 + ["<1"]])
def test_a_word_that_is_no_category_names_the_way_out(cells):
    text = csv("a size label", [(n / 4, cell, n % 2) for n, cell in enumerate(cells)])
    with pytest.raises(InputError, match=f"line {len(cells) + 1}, .* is not a number; .* --ignore size"):
        load(text)
    assert load(text, ignore="size").inputs == ("a",)


@pytest.mark.parametrize("title", ["Ward report,,\n,,\n", "Ward report\n\n", "Beds by ward,,\nMay 2024,,\n"])
@pytest.mark.parametrize("header", ["ward beds label", ""])
@pytest.mark.parametrize("separator", ",;")
def test_a_title_over_cells_with_spaces(title, header, separator):
    rows = [(f"{('South', 'North')[n % 3 % 2]} Wing", 20 + n * 3, n % 2) for n in range(24)]
    data = load((title + csv(header, rows)).replace(",", separator), label="3")
    assert data.x[:, -1].tolist() == [row[1] for row in rows]


@pytest.mark.parametrize("names", [[0, 1, 2, 3], [0, 1, 2, "y"], ["a", "b", "c", "kind"]])
@pytest.mark.parametrize("index", [range(12), range(60, 0, -5), [f"s{n}" for n in range(12)]])
@pytest.mark.parametrize("form", ["to_csv", "to_string"])
def test_what_pandas_writes(names, index, form):
    frame = pd.DataFrame(dict(zip(names, [*X.T, Y], strict=True)), index=index)
    data = load(getattr(frame, form)())
    assert (data.x.tolist(), data.y.tolist()) == (X.tolist(), Y.tolist())


def test_a_first_row_with_a_gap_is_no_header():
    assert len(load(",0,1\n" + csv("", [(n + 0.5, n % 3, n % 2) for n in range(9)]), label="3").y) == 10


@pytest.mark.parametrize("index", [["sample"], ["sample", "batch"]])
def test_the_index_in_a_parquet_file_is_no_input(index):
    frame = pd.DataFrame({"a": X[:, 0], "ill": Y, "sample": np.arange(12) ** 2, "batch": Y[::-1]})
    content = written(frame[["a", "ill", *index]].set_index(index).to_parquet)
    assert (load(content).inputs, load(content).label) == (("a",), "ill")
    assert load(content, columns="a,sample").inputs == ("a", "sample")


def test_labels_in_a_cell_array():
    words = np.array([["fir", "oak"][y] for y in Y], object)
    names = np.array(["a", "b", "c"], object)

    def mat(**arrays):
        return load(written(lambda file: scipy.io.savemat(file, arrays)))

    for x in X, X.T, X[:, :1]:
        data = mat(x=x, species=words, names=names)
        assert (data.classes, data.y.tolist(), data.x.size) == (("fir", "oak"), Y.tolist(), x.size)
    assert mat(x=X, y=Y, site=words).classes == ("0", "1")


@pytest.mark.parametrize(
    "names", ["x_train y_train x_test y_test", "X y Xtest ytest", "train_images train_labels val_images val_labels"]
)
def test_training_and_test_arrays(names):
    arrays = dict(zip(names.split(), [X[:8], Y[:8], X[8:], Y[8:]], strict=True))
    table = table_of(written(lambda file: np.savez(file, **arrays)))
    data = make_dataset(table, Choices())
    assert (data.x.tolist(), match_dataset(table.test, data).x.tolist()) == (X[:8].tolist(), X[8:].tolist())


def test_idx_files():
    def idx(array):
        return bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes() + array.astype("u1").tobytes()

    images = np.arange(12 * 6).reshape(12, 2, 3)
    data = make_dataset(with_labels(table_of(idx(images)), table_of(idx(Y))), Choices())
    assert (data.x.tolist(), data.y.tolist()) == (images.reshape(12, 6).tolist(), Y.tolist())
    with pytest.raises(InputError, match="--labels"):
        load(idx(images))
    with pytest.raises(InputError, match="cut short"):
        load(idx(images)[:-1])


@pytest.mark.parametrize(
    ("name", "values", "label"),
    [
        ("is_train", "0 1", "ill"),
        ("train", "T F", "ill"),
        ("part", "Train Test Validation", "ill"),
        ("fold", "0 1 2 3 4", "ill"),
        ("test", "0 1", "test"),
        ("mode", "train car", "mode"),
        ("fold", "alpha beta mixed", "fold"),
    ],
)
def test_a_split_column_is_never_the_label(name, values, label):
    values = values.split()
    rows = [(n * 0.7, n // 20 if label == "ill" else n * 0.3, values[n % len(values)]) for n in range(40)]
    data = load(csv(f"a ill {name}", rows))
    assert (data.label, "marks a split" in data.note) == (label, label == "ill")
    assert load(csv(f"a ill {name}", rows), label=name).label == name


@pytest.mark.parametrize(
    ("header", "choices", "rivals"),
    [
        ("age bought has_card", {}, ["bought"]),
        ("age bought has_card", {"label": "has_card"}, []),
        ("age bought has_card", {"columns": "age,bought"}, []),
        ("age bought result", {}, []),
        ("age sex has_card", {}, []),
    ],
)
def test_rival_labels_are_named(header, choices, rivals):
    data = load(csv(header, [(20 + n * 7 % 41, n // 3 % 2, n % 2) for n in range(40)]), **choices)
    assert (data.rival_labels, "--label could be bought" in data.note) == (rivals, bool(rivals))


@pytest.mark.parametrize(
    ("name", "first", "is_date"),
    [
        ("a", 20230101, True),
        ("a", 1_700_000_000, True),
        ("a", 1_700_000_000_000, True),
        ("order_date", 45_000, True),
        ("updates", 45_000, False),
        ("a", 20239901, False),
    ],
)
def test_dates_are_remarked_on(name, first, is_date):
    data = load(csv(f"b {name} label", [(n / 4, first + n, n % 2) for n in range(20)]))
    assert ("dates" in data.note.partition("seem")[0][-7:]) == is_date


@pytest.mark.parametrize(("gaps", "skipped"), [(range(8), 0), (range(16, 24), 8), ([0, 20, 30], 3)])
def test_gaps_are_filled_where_skipping_would_thin_out_a_class(gaps, skipped):
    rows = [("NA" if n in gaps else n / 4, int(n < 16)) for n in range(200)]
    assert load(csv("a label", rows)).skipped == skipped


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Länge;Höhe", "cp1252"),
        ("°C;µm", "cp1252"),
        ("prénom;âge", "cp1252"),
        ("身高;体重", "gbk"),
        ("身長;クラス", "cp932"),
    ],
)
def test_code_pages_of_excel(name, encoding):
    content = (f"{name};label\r\n" + "1,5;2;0\r\n3;4,25;1\r\n" * 10).encode(encoding)
    assert load(content).inputs == tuple(name.split(";"))


@pytest.mark.parametrize("option", ["label", "ignore", "positive"])
def test_an_error_about_a_name_offers_another_encoding(option):
    text = "año,b,label\n1,2,0\n3,4,1\n"
    with pytest.raises(InputError, match=r"there is no .*--encoding"):
        load(text.encode("cp1252"), **{option: "z"})
    with pytest.raises(InputError, match=r"there is no (?!.*--encoding)"):
        load(text, **{option: "z"})
