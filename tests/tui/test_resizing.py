"""A window that is dragged to a new size sends many sizes, faster than they can be laid out."""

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
