import case
from pytest import raises

box, thing = case.Box(), case.Thing()
box.put(thing)
with raises(ValueError, match="belongs to C"):
    case.delete(thing)
assert thing.id == 7
box.clear()
with raises(ValueError):
    _ = thing.id
box.put(case.make_open())
del box, thing
assert case.alive == 0

for make in case.Thing, case.make, case.make_open, case.make_special:
    with make() as thing:
        assert case.alive == 1
    assert case.alive == 0
    with raises(ValueError):
        case.delete(thing)
    with make() as thing:
        case.dispose(thing)
    assert case.alive == 0

# Only what is Python's by inference is given up.
case.maybe_take(case.Thing())
case.maybe_take(case.make_special())
assert case.alive == 0
thing = case.make()
case.maybe_take(thing)
case.delete(thing)
assert case.alive == 0
with raises(TypeError):
    case.delete(5)
