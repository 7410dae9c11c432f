import case

assert case.later(1) == 2
assert case.Gauge().read() == 6
assert case.Gauge.kMax == 12
assert not hasattr(case, "never_written") and not hasattr(case, "never_stored")
assert not hasattr(case.Gauge, "calibrate")
