import weakref

import case
from pytest import raises

coach = case.Coach()
first, spare = coach.add(), coach.spare()
coach.wash()
assert first.number == spare.number == 7, "a call that moved nothing must not invalidate"
coach.add()
coach.drop_spare()
for seat in first, spare:
    with raises(ValueError):
        _ = seat.number

coach.choose(case.Seat())
coach.label("".join(["text"] * 1000))
assert (coach.chosen(), coach.labelled()) == (7, "text")

for method in coach.choose, coach.inspect:
    seats = [case.Seat() for _ in range(5000)]
    watched = [weakref.ref(seat) for seat in seats]
    for seat in seats:
        method(seat)
    del seats, seat
    assert sum(ref() is not None for ref in watched) < 100, "only what a field points at needs keeping"
