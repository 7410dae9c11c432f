import copy
import pathlib
import pickle
import warnings

import case
import numpy
from pytest import raises

# Aggregate keywords.
assert case.Options(1, "h", 2.0, True).verbose is True
assert list(case.Row(3, 7).cells) == [7, 7, 7] and list(case.Row([3, 7]).cells) == [3, 7]
assert case.Options(retries=1, host="h", timeout=2.0, verbose=True).host == "h"
assert case.Options(5).host == "local"
assert case.Options(timeout=9).retries == 3
assert case.Derived().extra == 0

# Class derived from pair.
e = case.Entry()
assert (e.first, e.second) == ("age", 7)

# Deprecated declarations.
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    assert (case.stale(), case.fresh(), case.Relic().n, case.Dial().spin(), case.Dial().old, case.Tone.Hot.value) == (
        1,
        2,
        3,
        4,
        5,
        1,
    )
assert not hasattr(case, "gone")
stub = pathlib.Path(case.__file__).with_suffix(".pyi").read_text()
assert "use fresh" in stub + (case.stale.__doc__ or "") + "".join(str(w.message) for w in caught), (
    "no warning, stub mark or docstring"
)

# Intrusive pointer.
assert case.count(case.load()) == 12 and case.Counted.alive == 0
assert case.load().get().faces() == 12
assert case.load().faces() == 12, "operator-> is not followed"
scene = case.Scene()
scene.show(case.load())
scene.clear()
assert case.Counted.alive == 0


def made_in_python():
    mesh = case.Mesh()
    try:
        case.count(mesh)
    except TypeError:
        return True
    return case.Counted.alive == 1 and mesh.faces() == 12


assert made_in_python()


# Override cannot read string pointer.
class LeaveAlone(case.Shortener):
    def shorten(self, *args):
        pass


assert case.run(LeaveAlone(), "unchanged") == "unchanged"

# Pickle and deepcopy.


class Star(case.Shape):
    def __init__(self, points):
        super().__init__()
        self.points = points

    def sides(self):
        return 2 * self.points


place = case.Place(1.5, "home", [1])
other = copy.deepcopy({"k": place})["k"]
other.tags.append(2)
assert other.name == "home" and list(place.tags) == [1]
assert copy.deepcopy(case.Square()).sides() == 4
for way in (copy.deepcopy, pickle.dumps):
    with raises(TypeError):
        way(case.Lock())
assert type(copy.copy(Star(5))) is Star and case.sides_of(copy.copy(Star(5))) == 10
assert type(copy.deepcopy(Star(5))) is Star
assert pickle.loads(pickle.dumps(case.twice))(2) == 4
assert pickle.loads(pickle.dumps(case.Place)) is case.Place
assert pickle.loads(pickle.dumps(place)).name == "home"
assert list(pickle.loads(pickle.dumps(place.tags))) == [1]


# Protected field in subclass.
class Doubling(case.Meter):
    def read(self):
        return 2 * self.ticks


assert Doubling().read() == 12

# Small value class protocols.
assert case.sum_x([(1, 2), (3, 4)]) == 4
assert pickle.loads(pickle.dumps(case.Spot(1, 2))).y == 2

# Flag sets.
A = case.Access
assert case.raw(A.Read | A.Write) == 3 and case.raw(~A.Read) == 6
mask = A.Read
mask |= A.Run
assert mask is not None and case.raw(mask) == 5 and A.Read.value == 1
assert (A.Read | A.Write) & A.Write == A.Write
assert not (A.Read & A.Write), "an empty mask is true"
assert case.style_bits(case.Style.Bold | case.Style.Italic) == 3
assert case.edge_bits(case.Left) == 1
assert case.edge_bits(case.Left | case.Right) == 3
assert case.mode_bits((case.Fast | case.Top) & ~case.Fast) == 0x80000000

with raises(ValueError, match="null"):
    case.Ref[case.Mesh]().faces()
mesh = case.load()
mesh.n = 5
assert mesh.faces() == 5 and "@_t.deprecated('use fresh')" in stub

for base in (case.Saw, case.Axe):
    with raises(TypeError, match="sides is final"):
        type("Sub", (base,), {"sides": lambda self: 77})
assert type("Sub", (case.Saw,), {})().sides() == 2


class Named(case.Gauge):
    def __init__(self):
        super().__init__()
        self.label += "!"


assert Named().name() == "gauge!" and not hasattr(case.Gauge(), "label") and not hasattr(case.Meter(), "ticks")

path, index = case.Path(), case.Index()
path.push_back(4)
path[0] += 1
index["a"] = 2
assert (len(path), list(path), path.back()) == (1, [5], 5) and "a" in index and index["a"] == index.at("a") == 2
with raises(IndexError):
    path[1]

assert (case.Span(5).high, case.Span().high, case.Derived(id=1, extra=2).id) == (15, 11, 1)
assert case.length_of(pathlib.Path("a/b")) == 3
with raises(TypeError, match="not all of its state"):
    pickle.dumps(case.Secret())

image = case.Image(2, 3)
numpy.asarray(image)[1, 2] = 7
assert image.corner() == 7 and numpy.asarray(image).shape == (2, 3)
grid = numpy.arange(6, dtype=numpy.float32).reshape(2, 3)
assert case.corner_of(grid) == 5 and case.corner_of(grid[:, :2]) == 4
with raises(TypeError):
    case.corner_of(grid.astype(numpy.float64))

assert type("Sub", (case.Clerk,), {})().ledger.size == 2
