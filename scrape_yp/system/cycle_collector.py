"""Keeping Python's cycle collector from a tenth of the time. Only for a process of our own."""

import gc


def pause() -> None:
    """Before the slow imports: modules are never garbage."""
    gc.disable()


def resume() -> None:
    """Nothing that exists by now is looked at again, not even as the process exits."""
    gc.freeze()
    gc.set_threshold(20_000)  # a page or a batch makes thousands of objects, and few cycles
    gc.enable()
