import case
import pytest

for function in (case.id, case.shared_id, case.length):
    with pytest.raises(TypeError, match=r"inferred this from the function's body; `params.0.nullable = true`"):
        function(None)
assert (case.id(case.Item()), case.shared_id(case.Item()), case.length("ab")) == (7, 7, 2)
