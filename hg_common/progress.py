"""Progress reports from the slow steps inside a command."""

from collections.abc import Callable

progress_listeners: list[Callable[[str, float], None]] = []
"""A command adds the function that shows the progress."""


def tell_progress(work: str, share_done: float) -> None:
    for listener in progress_listeners:
        listener(work, share_done)
