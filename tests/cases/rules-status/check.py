import threading

import case
from pytest import raises

assert (case.act(True), case.through(True), case.fetch(True), case.legacy(True), case.root(6)) == (
    "done",
    1,
    "it",
    None,
    1,
)
for function, expected in [(case.act, (3, "no")), (case.through, (4, "bad")), (case.fetch, (5, "gone"))]:
    with raises(case.StatusError) as caught:
        function(False)
    assert (caught.value.code, caught.value.message) == expected
with raises(case.OldError):
    case.legacy(False)
with raises(ValueError, match='say "no"'):
    case.root(-1)
with raises(OverflowError):
    case.root(1)
threading.Timer(0.05, case.signal).start()
case.wait()
