import case

assert case.total_weight([case.part_make(2), case.part_make(5)], 2) == 7
