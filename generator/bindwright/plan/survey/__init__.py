"""The passes that find out what there is to bind, what can be done with it, and what it will be called."""
