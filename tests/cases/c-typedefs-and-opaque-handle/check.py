import case

e, m = case.extent_t(), case.margin_t()
e.w, e.h, m.px = 2, 3, 1
assert case.padded_area(e, m) == 12
assert case.STEP_TEN == 10 and case.step_t.STEP_ONE == 1
h = case.meter_open()
assert case.meter_add(h, case.STEP_TEN) == 10 and case.meter_add(h, case.STEP_ONE) == 11
assert case.meter_add(None, case.STEP_ONE) == -1
case.meter_close(h)
