"""Drives the TUI as an operator does: by looking at the screen and pressing keys."""

import asyncio
import time

WAIT_S = 60


def screen_text(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


async def until(pilot, condition, wait_s=WAIT_S):
    deadline_s = time.monotonic() + wait_s
    while not condition():
        assert time.monotonic() < deadline_s, f"Gave up waiting at:\n{screen_text(pilot.app)}"
        await asyncio.sleep(0.02)
    await pilot.pause()


async def reach(pilot, page_class, wait_s=WAIT_S):
    await until(
        pilot, lambda: isinstance(pilot.app.screen, page_class) and pilot.app.screen.is_mounted, wait_s
    )
    return pilot.app.screen


async def see(pilot, text, wait_s=WAIT_S):
    await until(pilot, lambda: text in screen_text(pilot.app), wait_s)


async def answer(pilot, text, *keys):
    """Wait for the text, then press the keys."""
    await see(pilot, text)
    await pilot.press(*keys)
