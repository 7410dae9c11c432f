import copy

import case
from pytest import raises

holder = case.Holder()
holder.list.items.append(case.Fixed())
assert len(copy.copy(holder.list).items) == 2 and holder.bag.n == 2 and not hasattr(case.Bag, "__copy__")
with raises(AttributeError):
    holder.list = case.List()
