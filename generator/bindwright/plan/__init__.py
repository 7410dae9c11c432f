"""Decides what the module holds. The result is data, and `render` makes C++ of it."""
