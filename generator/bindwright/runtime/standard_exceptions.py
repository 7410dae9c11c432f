"""The Python exception that stands for each of C++'s standard ones.

The planner derives a library's exception classes from these, and the runtime's translation is rendered from them.
"""

# The first that matches counts. Any other std::exception is a RuntimeError.
STANDARD_EXCEPTIONS = {
    "std::bad_alloc": "MemoryError",
    "std::out_of_range": "IndexError",
    "std::overflow_error": "OverflowError",
    "std::invalid_argument": "ValueError",
    "std::domain_error": "ValueError",
    "std::length_error": "ValueError",
    "std::range_error": "ValueError",
}
