import case
from pytest import raises

job, token = case.Job(), case.Token()
part = job.part
for function, arguments in [
    (case.eat, (job, "x")),
    (case.eat_all, ([job, job],)),
    (case.need, (None,)),
    (case.must, (None,)),
]:
    with raises(TypeError):
        function(*arguments)
assert case.peek(job) == 1 and case.eat(job) == 1 and case.eat(None) == -1 and case.spend(token) == 2
for use in [lambda: job.part, lambda: part.n, lambda: token.n, lambda: case.Part.__new__(case.Part).n]:
    with raises(ValueError):
        use()
job = case.shared = case.Job()
with raises(TypeError, match="does not own"):
    case.eat(job)
thing = case.Self()
assert case.shared is job and thing.me() is thing and case.eat_all([case.Job(), case.Job()]) == 2
