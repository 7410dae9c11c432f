"""Python modules that are copied into each built package."""
