import case

assert case.square_area(3.0) == (1, 9.0)
