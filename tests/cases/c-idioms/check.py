import errno
import gc
import pathlib
import tempfile
import weakref

import case
from pytest import raises

# Argc argv.
assert case.letters(["prog", "-v"]) == 6
assert case.first_statement("ab;cd") == (2, "cd")

# C files and errno.
folder = tempfile.TemporaryDirectory()
path = pathlib.Path(folder.name, "log")
handle = case.log_open(str(path))
assert case.log_line(handle, "one") == 4 and case.log_close(handle) == 0 and path.read_text() == "one\n"
assert case.log_open(str(path / "no")) is None and case.log_flush() == 0
assert (case.log_fail(), case.log_errno()) == (-1, errno.ENOSPC) and case.LOG_EFULL == -errno.ENOSPC
with open(path, "w") as file:
    assert case.log_line(file, "two") == 4
folder.cleanup()

# Callback with counted arrays.
rows = []
case.each_row(lambda *args: rows.append(list(args[-1])) or 0)
assert rows == [["x", "y"]]
assert case.evaluate(lambda *args: sum(args[-1])) == 3.0

# Callback without user data.
assert case.twice_over(lambda x: x * 3, 2.0) == 18.0
seen, r = [], case.reader_t()
case.reader_on_word(r, lambda *args: seen.append(args[-1]))
case.reader_run(r)
assert seen == [5]

# Char pointer takes str.
assert case.measure("five!") == 5

# Char predicate always true.
assert case.span_overlaps(0, 5, 3, 9)
assert not case.span_overlaps(0, 1, 3, 9), repr(case.span_overlaps(0, 1, 3, 9))

# Enum hidden by function.
assert case.louder(case.QUIET) == case.LOUD

# Macro renamed functions.
assert case.geo_perimeter(1, 2) == 6
assert case.geo_area(2, 3) == 6
assert case.geo_outline(1, 2) == 6
assert case.geo_point().x == 0

# Macro shadows declaration.
p = case.pen()
p.width = 3
assert case.pen_scale(2, 4) == 8
assert case.pen_width(p) == 3
assert case.pen_next(1) == 2, "the signature is the function's, so the call must be too"
assert case.Screen().erase() == 1 and case.Screen().move(1, 2) == 3
assert case.PEN_ROUND is case.pen_tip.PEN_ROUND
assert case.event().ev_kind == 0

# Optional function pointer blocks function.
assert case.put_text("abc", None) == 3
assert case.put_text("abc", case.RELEASE_BY_COPY) == 103

# Pointer field with length.
assert bytes(case.blob_sample().data) == b"a\0b"
blob = case.blob()
blob.data, blob.size = bytes([9, 8]), 2
assert case.blob_first(blob) == 9
timer = case.timer()
timer.base.id = 4
assert case.task_id(timer) == 4

# Unsigned char text result.
assert case.greeting_text() in ("hello", b"hello")

# Printf and bare pointers.
case.note(1, "100%s sure")
assert case.last_note() == "100%s sure"
assert list(case.samples()[:3]) == [1, 2, 3]
try:
    list(case.samples())
except TypeError:
    pass
else:
    raise AssertionError("a pointer with no length cannot be iterated")

# Function pointers.
assert case.is_plus(case.plus) and not case.is_plus(lambda a, b: a + b) and case.is_plus(case.adder())
assert case.adder()(2, 3) == 5
assert case.spill(lambda *all: sum(all[:7]) + all[7].x + all[7].y + all[8]) == 55
with raises(TypeError, match="marker"):
    case.RELEASE_BY_COPY(None)
with raises(ZeroDivisionError):
    case.twice_over(lambda x: 1 / x, 0)

said, hooks = [], case.hooks_t(combine=lambda a, b: a * b)
hooks.report = said.append
gc.collect()
assert case.hooks_run(hooks) == 6 and said == ["7 and more"] and hooks.combine(4, 5) == 20

# There is no fixed number of entry points, and one that C only calls is let go.
many = [case.hooks_t(combine=lambda a, b, n=n: n) for n in range(5000)]
assert [case.hooks_run(one) for one in many] == list(range(5000))


def triple(x):
    return 3 * x


watched = weakref.ref(triple)
assert case.twice_over(triple, 1) == 9
del triple
gc.collect()  # a free-threaded Python frees a global function only then
assert watched() is None
assert case.hold(lambda n: n + 1)(1) == 2

case.each_tag(lambda name, attributes: said.append((name, attributes)))
case.rows(lambda cells: said.append(list(cells)))
assert said[1:] == [("a", ["k", "v"]), [4, 5]]
assert case.fill(lambda out: out.__setitem__(0, 7)) == 7

# Pointers with no length.
counters = case.counters()
counters[0] = 9
assert counters[1] == 2 and list(counters[1:3]) == [2, 3] and case.first_of(counters) == 9
assert bytes(case.raw()[:5]) == b"bytes"
for wrong in (lambda: len(counters), lambda: counters[1:], lambda: case.samples().__setitem__(0, 1)):
    with raises(TypeError):
        wrong()
with raises(TypeError, match="read-only"):
    case.samples()[:1][0] = 5
hooks.label, hooks.weights = "name", [0.5]
assert hooks.label == "name" and hooks.weights[0] == 0.5

arguments = ["".join(["pr", "og"])]
assert case.scribble(arguments) == 1 and arguments == ["prog"]
assert case.add_up(2, 3, 4) == 7 and case.echo("é") == "é" and case.is_set(1) == 1
assert case.span_overlaps(0, 5, 3, 9) == 1

# Python and C take turns on one file.
with tempfile.TemporaryFile("w+") as file:
    file.write("a")
    case.log_line(file, "b")
    file.write("c")
    file.seek(0)
    assert (file.read(1), chr(case.log_read(file)), file.read()) == ("a", "b", "\nc")
    assert case.log_close(file) == 0 and case.log_line(file, "d") == 2

# Macros.
assert case.PEN_INK(case.pen(ink=4)) == 5 and case.geo_square(3) == 9 and case.pen_put("abc") == 3
assert case.PEN_MAX(1, 2) == 2 and case.PEN_MAX(1, 2.5) == 2.5
assert not hasattr(case, "PEN_BUMP") and not hasattr(case, "PEN_PEEK")
with raises(TypeError):
    case.PEN_INK(None)
assert case.PEN_IS_FINE(case.pen(width=1)) and not case.PEN_IS_FINE(None) and case.PEN_IS_BROAD(case.pen(width=6))
with raises(TypeError):
    case.PEN_IS_BROAD(None)

# Arrays in typedefs.
number, cells = case.number_t(), case.complex_cells()
case.number_set(number, 7)
cells[0][1], cells[1][1] = 2, 3
assert number.digits == 7 and case.complex_total(2, cells) == 5 and case.complex_total(1, [0.0, 4.0]) == 4

# A name shows that a pointer is to one number. Where it does not, the pointer has to be passed.
assert case.window_size() == (4, 3) and case.window_title() == ("main", 4)
for left_out in (case.window_corners, lambda: case.window_scale(3), lambda: case.complex_total(2)):
    with raises(TypeError):
        left_out()

assert list(case.mesh_sample().weights) == [1, 2]
assert case.doc_length("four", 2**64 - 1) == 4
with raises(TypeError, match="more than the buffer holds"):
    case.doc_length("four", 5)

idle = case.idle_watcher()
idle.kind = 5
assert case.watcher_kind(idle) == 5 and case.PEN_AREA(case.any_pen().cast(case.pen)) == 6
for wrong in (lambda: case.corner_z(case.corner4()), lambda: case.any_pen().cast(int)):
    with raises(TypeError):
        wrong()

assert case.globals().level_now == 0 and not hasattr(case, "fast_zeros")
