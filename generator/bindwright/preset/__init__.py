"""`bindwright.toml`: its schema, and how one is found, read and merged with those it inherits."""
