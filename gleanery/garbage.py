"""Tunes how memory is freed, for a command and for its workers."""

import atexit
import gc
import sys
from functools import cache


@cache
def collect_garbage_seldom() -> None:
    """Look for reference cycles less often, and not at exit. Records have none, and each look walks them all."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def release_freed_memory() -> None:
    """Give freed memory back to the system. glibc keeps what a thread freed, and lets no other thread use it."""
    import ctypes

    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
