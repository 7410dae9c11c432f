"""Fills the tables in: one module for each kind of thing that a class or namespace has."""
