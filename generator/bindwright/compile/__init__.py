"""Compiles and links what was rendered, and puts it in its place."""
