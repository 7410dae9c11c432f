import case

assert (case.DEMO_COUNT, case.DEMO_OFFSET, case.DEMO_PERMS, case.DEMO_RATIO) == (12, -4, 493, 0.25)
assert case.DEMO_PORT == 8080 and case.DEMO_ALL == 2**64 - 1
assert case.DEMO_FLAGS == 18
assert case.DEMO_NAME == "demo" and case.DEMO_BANNER == 'demo "beta"'
assert case.DEMO_BIT(3) == 8
assert not any(hasattr(case, n) for n in ("DEMO_EXPORT", "DEMO_INDEX", "DEMO_SCRATCH"))
