"""Windows that are tiny, or whose size changes faster than it can be laid out."""

import asyncio

import pytest
from textual import events
from textual.geometry import Size

from keyboard import App


@pytest.mark.parametrize("keys", ["", "o", "d", "?"])
def test_old_sizes_that_are_still_queued_give_way_to_the_latest(keys):
    app = App(size=(100, 30)).press(keys)
    screen, layouts = app.app.screen, []
    screen.screen_layout_refresh_signal.subscribe(screen, layouts.append, immediate=True)

    async def send_old_sizes():
        for size in Size(90, 20), Size(70, 40), Size(100, 30):
            screen.post_message(events.Resize(size, size))
            screen.call_later(lambda: None)  # with a message between them, Textual does not merge them
        for _ in range(500):
            await asyncio.sleep(0)
        assert len(layouts) < 10

    app.do(send_old_sizes())
    assert app.text == App(size=(100, 30)).press(keys).text


@pytest.mark.parametrize("keys", [":", "d", "L"])
@pytest.mark.parametrize("size", [(1, 1), (80, 2), (3, 24)])
def test_paging_a_list_that_has_no_room(keys, size):
    app = App().press(keys).resize(*size).press("<pageup><pagedown><pageup>")
    assert app.dialog
    assert "epoch 1" in app.resize(80, 24).press("<escape>t").top


@pytest.mark.parametrize("keys", ["", "d"])
@pytest.mark.parametrize("kind", [events.MouseMove, events.MouseDown, events.MouseUp, events.MouseScrollDown])
def test_the_mouse_in_a_part_of_the_window_that_is_not_laid_out_yet(keys, kind):
    app = App().press(keys)

    async def grow_and_point():
        size = Size(120, 40)
        app.app.post_message(events.Resize(size, size))
        app.app.post_message(kind(None, 100, 30, 0, 0, 1, False, False, False, screen_x=100, screen_y=30))

    app.do(grow_and_point())
    assert "epoch 1" in app.resize(80, 24).press("<escape>t").top
