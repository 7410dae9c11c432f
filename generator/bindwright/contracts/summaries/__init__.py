"""What does a body do to its arguments and its object? Each is walked once, and summarised as a list of effects."""
