import warnings

import case

sink = case.make_sink()
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    for _ in range(999):
        sink.show(case.Item())
    assert not caught
    for _ in range(2000):
        sink.show(case.Item())
(warning,) = caught
assert '{ match = "Sink::show", params.item.keep = false }' in str(warning.message)
