from case import Cell, Sheet

sheet = Sheet()
snapshot = sheet.snapshot()
assert list(snapshot.items()) == list(sheet.values.items()) == [(Cell(1), 10), (Cell(2), 20)]
assert snapshot[Cell(2)] == 20 and Cell(3) not in snapshot and repr(snapshot) == "{Cell(row=1): 10, Cell(row=2): 20}"
del sheet.values[Cell(1)]
assert list(sheet.values) == [Cell(2)]
sheet.values = snapshot
assert sheet.snapshot() == snapshot
