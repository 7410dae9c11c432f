import copy
import pickle

import case


def caught(call, *args):
    try:
        call(*args)
    except Exception as error:
        return error


assert type(caught(case.standard)) is RuntimeError and str(caught(case.standard)) == "cannot load"
assert type(caught(case.own)) is case.LoadError
assert isinstance(caught(case.standard).__cause__, IndexError)
assert isinstance(caught(case.own).__cause__, ValueError)
assert isinstance(caught(case.around, lambda: 1 / 0).__cause__, ZeroDivisionError)

error = caught(case.fail)
assert pickle.loads(pickle.dumps(error)).code == copy.copy(error).code == copy.deepcopy(error).code == 3


class Bad(case.Hook):
    def fire(self):
        raise KeyError("boom")


assert type(caught(case.run, Bad())) is KeyError
