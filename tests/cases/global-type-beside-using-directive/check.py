import case

assert case.seat_of(case.issue()) == 4
