"""Lays a plan out as files. Nothing is decided here."""
