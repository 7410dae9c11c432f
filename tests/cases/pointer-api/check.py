import case
from pytest import raises

plain = case.Plain()
assert (plain.sizeof(), plain.offsetof("b"), bytes(plain.asByteBuffer())) == (8, 4, b"\1\0\0\0\2\0\0\0")
assert plain.fill(1).a == 0x01010101 and plain.zero().b == 0 and plain.put(case.Plain()).b == 2
plains = case.Plain(3)
plains.position(2).a = 9
assert plains.position(0).getPointer(2).a == 9 and plains.a == 1 and len(plains.asBuffer()) == 24
with case.Text() as text:
    inner, memory = text.plain, text.asByteBuffer()
    assert text.limit() == 77 and memory.readonly
    with raises(TypeError):
        text.zero()
    with raises(BufferError):
        text.close()
    del memory
assert text.isNull() and case.Text.alive == 0
with raises(ValueError):
    inner.a = 1
text = case.Text()
reader = case.Reader(text)
text.close()
assert text.isNull() and reader.read() == "s"

assert not hasattr(case.SoleOwner, "assign")

# What `put` copies out of another object stays alive.
source, target = case.Marker(), case.Marker()
source.mark = case.Mark()
target.put(source)
source.mark = None
assert target.mark.value == 7

# A closed object lasts while C++ points to it. So it does while Python has what that pointer gave.
source.mark = mark = case.Mark()
mark.close()
del mark
again = source.mark
source.mark = None
assert again.value == 7
