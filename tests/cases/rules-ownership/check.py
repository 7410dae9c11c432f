import case
from pytest import raises
from reports import row

things = [case.create(), case.open(), case.file_open(), case.Cache().get()]
assert case.alive == 4 and case.text() == "text" and things[3].count == 1
del things
thing, file = case.Thing(), case.file_open()
case.consume(thing)
case.file_close(file)
for end, ended in [(case.consume, thing), (case.file_close, file)]:
    with raises(ValueError):
        end(ended)
holder = case.Holder()
holder.glance(case.Thing())
assert case.alive == 0
holder.watch(case.Thing())
assert case.alive == 1 and "note" not in row("demo::create_borrowed"), "its body shows that it is no factory"
