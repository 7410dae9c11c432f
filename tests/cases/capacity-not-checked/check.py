import case

room = bytearray(64)
assert case.pad_copy(room, 64, b"abc", 3) == 3
try:
    case.pad_copy(memoryview(room)[:4], 64, b"abc", 3)
except (TypeError, ValueError):
    pass
else:
    raise AssertionError("C wrote 64 bytes into a buffer of 4")
