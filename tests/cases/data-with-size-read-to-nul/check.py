import case

assert case.first_word().data() in ("red", b"red"), case.first_word().data()
assert len(case.binary().data()) == 3
