import gc

import case
import pytest

for job in (case.Job(), case.start()):
    thing = job.add()
    job.finish()
    with pytest.raises(ValueError, match="destroyed"):
        job.id()
    with pytest.raises(ValueError, match="Thing"):
        _ = thing.id
del job, thing
assert case.alive == 0

job = case.start()
job.add()
job.finish_if(True)
del job
assert case.alive == 0

thing = case.Thing()
holder = case.hold(thing)
assert holder.id() == 7
del holder
assert thing.id == 7, "it keeps what adopted it alive"
del thing
gc.collect()
assert case.alive == 0
