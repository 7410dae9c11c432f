import case

slot = case.Slot()
case.fill(slot, case.Item())
assert slot.item.text == "x" * 40

for aim in (case.Book.start, case.Book.rewind):
    cursor = case.Book.Cursor()
    aim(case.Book(), cursor)
    assert cursor.read() == 40
