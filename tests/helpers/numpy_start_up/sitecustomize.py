"""NumPy leaks a few floats and tuples as it is imported, so that is done first, with leak detection off.

A suppression could name only Python's own allocators, and so would hide the runtime's leaks too.
"""

import ctypes

process = ctypes.CDLL(None)
process.__lsan_disable()
import numpy  # noqa: E402, F401

process.__lsan_enable()
