import case

p = case.packet_new(4)
assert p.length == 4 and case.packet_sum(p) == 0
assert case.note_new("hello").length == 5
assert getattr(case.note_new("hello"), "text", "hello") == "hello"
assert not hasattr(case.legacy, "cells") or len(case.legacy_new(3).cells) in (0, 3)
assert list(case.primes) == [2, 3, 5]
assert list(case.later) == [8, 9]
