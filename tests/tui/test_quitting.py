"""A signal, or the wait after ctrl+c, can end the app at any moment."""

import asyncio

import pytest

from keyboard import App


@pytest.mark.parametrize("key", ["o", "X", "colon"])
@pytest.mark.parametrize("turns", range(3, 13))
def test_quitting_while_a_dialog_is_half_made(key, turns):
    app = App(awaits_verdict=False)

    async def open_and_quit():
        app.app.simulate_key(key)
        for _ in range(turns):
            await asyncio.sleep(0)
        app.app.exit()
        for _ in range(100):
            await asyncio.sleep(0)

    app.do(open_and_quit(), finish=False)
    assert app.has_quit
    assert app.app._exception is None
