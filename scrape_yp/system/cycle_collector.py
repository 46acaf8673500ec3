"""Tuning Python's cycle collector, which otherwise takes a tenth of our CPU time.

Use this only in a process of our own, never inside a user's program.
"""

import gc


def pause() -> None:
    """Turn the collector off before the slow imports, since modules are never garbage."""
    gc.disable()


def resume() -> None:
    """Turn the collector on again. It skips all objects that exist by now, even at exit."""
    gc.freeze()
    gc.set_threshold(20_000)  # a page or a batch makes thousands of objects, and few cycles
    gc.enable()
