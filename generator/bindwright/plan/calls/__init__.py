"""Plans one call: its arguments, its result, their lifetimes, and the thunk that makes it."""
