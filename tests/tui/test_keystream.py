import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_tui.tui.keystream import KeyStream


def heard(*chunks):
    stream = KeyStream()
    events = [event for chunk in chunks for event in stream.feed(chunk)]
    events += stream.give_up() if stream.patience else []
    return [getattr(event, "key", None) or getattr(event, "text", type(event).__name__) for event in events]


@pytest.mark.parametrize(
    ("data", "keys"),
    [
        (b"\x1b", ["escape"]),
        (b"\x1btb\x1b\x1b+", ["escape", "t", "b", "escape", "escape", "plus"]),
        (b"\x1b[A\x1bOP\x1b[5~\x1b[1;2C\x1b[Z", ["up", "f1", "pageup", "shift+right", "shift+tab"]),
        (b"\x1b[", ["escape", "left_square_bracket"]),
        (b"\x1b[]", ["escape", "left_square_bracket", "right_square_bracket"]),
        (b"\x1b[M \xe0qt", ["t"]),
        (b"\x1b[?62;4ct", ["t"]),
        (b"\x1b[<0;30;8M", ["MouseDown"]),
        (b"\x1b[200~q\x1b[A\xc3\xa9\x1b[201~t", ["q\x1b[Aé", "t"]),
        ("é".encode(), ["é"]),
    ],
)
def test_the_same_keys_however_the_link_splits_them(data, keys):
    assert heard(data) == heard(*(bytes([byte]) for byte in data)) == keys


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
