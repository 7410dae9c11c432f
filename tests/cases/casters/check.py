import datetime

import case

assert case.twice(datetime.timedelta(seconds=1)) == datetime.timedelta(seconds=2) and case.square(1j) == -1
assert case.warmer(20.0) == 21.0
