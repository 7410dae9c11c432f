import case

shelf = case.Shelf()
assert shelf[1] == 20
try:
    beyond = shelf[2]
except IndexError:
    pass
else:
    raise AssertionError(f"read {beyond} from past the end")
assert len(shelf) == 2
