import pytest

from tasks.settings import DisplaySettings


@pytest.fixture
def open_window(display):
    """Opens real windows on the virtual display, and closes them after the test."""
    from tasks.window import Window

    opened = []

    def open_(distance_cm=49.0, markers=lambda screen: (), translate=str, preview=False, **settings):
        window = Window(
            DisplaySettings(**settings), markers, lambda _: distance_cm, translate, preview=preview
        )
        opened.append(window)
        return window

    yield open_
    for window in opened:
        window.close()
