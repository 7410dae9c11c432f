"""Reads the evidence of what functions do: attributes, bodies, comments and fields."""
