"""What does each function do with its arguments? `stage.infer_contracts` answers, in the keys of a rule."""
