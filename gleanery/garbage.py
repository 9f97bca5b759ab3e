"""Tunes Python's garbage collector, for a command and for its workers."""

import atexit
import gc
from functools import cache


@cache
def collect_garbage_seldom() -> None:
    """Look for reference cycles less often, and not at exit. Records have none, and each look walks them all."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
