import gc

import case


class Triple(case.Filter):
    def apply(self, n):
        return 3 * n


class Named(Triple):
    def name(self):
        return super().name() + "+py"


p = case.Pipeline()
p.set(Triple())
gc.collect()
assert p.run(5) == "plain:15"
p.set(Named())
gc.collect()
assert p.run(2) == "plain+py:6"
