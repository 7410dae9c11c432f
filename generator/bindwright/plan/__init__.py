"""Decides what is bound and how. `planner.plan` runs the passes; `tables` holds what they produce."""
