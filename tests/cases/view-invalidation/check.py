import case
import numpy as np
from pytest import raises


def is_gone(part):
    with raises(ValueError, match="no longer valid"):
        len(part)
    return True


machine = case.Machine()
part, sizes = machine.first(), machine.parts[0].sizes
machine.parts.extend([case.Part()] * 9)
with raises(ValueError, match="no longer valid"):
    part.name = "x"
assert is_gone(sizes)
part = machine.parts[0]
machine.parts.clear()
assert part.name == "p" * 40
for change, take in [
    ("del m.spares[1]", "m.spares[1]"),
    ("m.extra = None", "m.extra"),
    ("m.main = None", "m.main"),
    ("m.parts = []", "m.parts[0]"),
]:
    scope = {"m": case.Machine(), "case": case}
    sizes = eval(take, scope).sizes
    exec(change, scope)
    assert sizes == [1], f"what Python removes lives on in its wrappers: {change}"
emptied = case.Machine()
sizes = emptied.parts[0].sizes
case.empty(emptied.parts)
assert is_gone(sizes)
plant = case.Plant()
inside, outside = plant.site.part, plant.site.all[0].sizes
inside.name, outside[0] = "old", 2
plant.site = case.Site()
assert (inside.name, outside) == ("old", [2])
assert (plant.site.part.name, plant.site.all[0].sizes) == ("p" * 40, [1])
loads = np.asarray(machine.loads)
loads[0] = 5
for change in ["m.loads.append(1)", "m.loads.clear()", "m.loads.pop()"]:
    with raises(BufferError):
        exec(change, {"m": machine})
del loads
machine.loads.append(3)
assert machine.loads == [5, 2, 3]
loads = np.asarray(machine.loads)
machine.loads = [1]
assert (list(loads), machine.loads) == ([5, 2, 3], [1])
