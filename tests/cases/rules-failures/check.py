import gc
import pickle
import weakref
from pathlib import Path

import case
from pytest import raises


class Failing(case.Job):
    def run(self, report):
        raise ValueError("no good")


class Mine(case.Store):
    error = None

    def list(self, folder):
        if self.error:
            raise self.error
        return [folder, "b"], 10

    def size(self):
        return 100

    def start(self):
        job = Failing()
        self.job = weakref.ref(job)
        return job


store = Mine()
assert case.count(store) == 112
store.error = case.StatusError("gone", 5)
with raises(case.StatusError) as caught:
    case.count(store)
assert (caught.value.code, caught.value.message) == (5, "gone")
store.error = KeyError("mine")
with raises(KeyError) as caught:
    case.count(store)
assert isinstance(caught.value, case.StatusError) and caught.value.code == 2 and caught.value.__cause__ is store.error
assert pickle.loads(pickle.dumps(caught.value)).code == 2
assert case.unwound == 0
assert case.flush_code(store) == 12
with raises(case.StatusError, match="ValueError: no good"):
    case.run(store)
del caught
gc.collect()
assert store.job() is None

assert case.Cursor().is_null() and case.at_seven().read() == case.sum([case.at_seven()]) == 7
for use in case.Cursor().read, lambda: case.sum([case.at_seven(), case.Cursor()]):
    with raises(ValueError, match="the cursor is null"):
        use()

message = case.Message()
part = message.part()
case.print(message)
assert part.id == 7
case.parse_into(message)
with raises(ValueError, match="no longer valid"):
    part.id = 1

assert message.parts.get("new") is None and "new" not in message.parts
message.parts["new"].id = 1
assert {key: part.id for key, part in message.parts.items()} == {"new": 1}

with raises(RuntimeError, match="a check failed"):
    message.look()
assert message.part().id == 7
with raises(RuntimeError, match="a check failed"):
    message.break_down()
with raises(ValueError, match="half changed"):
    message.part()

pool = case.pool_new()
user = case.User(pool)
case.pool_free(pool)
assert case.open_pools == 1 and user.size() == 3
del pool, user
assert case.open_pools == 0

# An object that is refused once it is made is destroyed, in the wrapper's own memory.
with raises(ValueError):
    case.Ticket(0)
assert case.tickets == 0 and case.Ticket(1).seat == 1

# A rule can name a parameter that is left to its default.
assert case.id_above(2) == case.id_above(2, case.Part()) == 5
with raises(ValueError):
    case.id_above(7)

assert list(case.countdown(3)) == [3, 2, 1]
stub = Path(case.__file__ + "i").read_text()
assert case.twice(2) == 4 and "\ndef twice(number: _Any) -> int:" in stub
assert "\nfrom typing import Any as _Any\n" in stub and "\nclass Any" in stub
