import case


def raw(text):
    return text.encode("utf-8", "surrogateescape")


assert case.text() == "na\u00efve"
assert raw(case.blob()) == b"\xff\x00\xfe" and case.length(case.blob()) == 3
assert case.length("na\u00efve") == 6 and case.length(b"\xff\x00\xfe") == 3 and case.length("a\0b") == 3
assert raw(case.Packet().payload) == b"\xff\x00\xfe"
assert [raw(s) for s in case.both()] == ["na\u00efve".encode(), b"\xff\x00\xfe"]
