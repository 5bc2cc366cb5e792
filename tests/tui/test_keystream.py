import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_tui.tui.terminal.keystream import KeyStream


def heard(*chunks):
    stream = KeyStream()
    events = [event for chunk in chunks for event in stream.feed(chunk)]
    events += stream.give_up() if stream.patience else []
    return [getattr(event, "key", None) or getattr(event, "text", type(event).__name__) for event in events]


@pytest.mark.parametrize(
    ("data", "keys"),
    [
        (b"\x1b", ["escape"]),
        (b"?\x1btb\x1b\x1b+", ["question_mark", "escape", "t", "b", "escape", "escape", "plus"]),
        (b"\x1b[7$t\x1b[8$t\x1b[3^t", ["shift+home", "t", "shift+end", "t", "ctrl+delete", "t"]),
        (b"\x1b[A\x1bOP\x1b[5~\x1b[1;2C\x1b[Z", ["up", "f1", "pageup", "shift+right", "shift+tab"]),
        (b"t\x1b[", ["t", "escape", "left_square_bracket"]),
        (b"t\x1b[]", ["t", "escape", "left_square_bracket", "right_square_bracket"]),
        (b"\x1b[M \xe0qt", ["t"]),
        (b"\x1b[?62;4ct", ["t"]),
        (b"\x1b[<0;30;8M", ["MouseDown"]),
        (b"\x1b[200~q\x1b[A\xc3\xa9\x1b[201~t", ["q\x1b[Aé", "t"]),
        ("é".encode(), ["é"]),
    ],
)
def test_the_same_keys_however_the_link_splits_them(data, keys):
    assert heard(data) == heard(*(bytes([byte]) for byte in data)) == keys


@pytest.mark.parametrize(
    ("data", "keys"),
    [
        (b"\x1br", ["alt+r"]),
        (b"\x1bt\x1b+1", ["alt+t", "alt++", "1"]),
        (b"\x1b\r", ["alt+\r"]),
        (b"\x1b[", ["alt+["]),
        ("\x1bé".encode(), ["alt+é"]),
        (b"\x1b\x1b[D", ["alt+left"]),
        (b"1\x1bb2\x1bf\x1bd\x1b\x7f", ["1", "ctrl+left", "2", "ctrl+right", "alt+d", "ctrl+w"]),
        (b"\x1b\x03", ["escape", "ctrl+c"]),
    ],
)
def test_a_key_in_the_same_read_as_escape_is_alt_and_that_key(data, keys):
    assert heard(data) == keys


def test_a_key_in_the_read_after_escape_is_itself():
    assert heard(b"\x1b", b"b") == ["escape", "b"]


@given(
    st.lists(
        st.sampled_from([b"\x1b", b"[", b"<", b"M", b"0", b";", b"200~", b"O", b"\xff", b"R", b"$y"])
        | st.binary(max_size=3)
    )
)
def test_no_bytes_stop_it_hearing_the_next_key(chunks):
    stream = KeyStream()
    for chunk in chunks:
        list(stream.feed(chunk))
    list(stream.give_up() if stream.patience else ())
    assert list(stream.feed(b"t"))[-1].key == "t"
