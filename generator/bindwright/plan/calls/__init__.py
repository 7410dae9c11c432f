"""Plans one call: its arguments, its result, their lifetimes, and its rows."""
