import case

pen = case.Pen()
pen.set_item(case.Item())
pen.set_output(case.Item())
pen.set_label("".join(["text"] * 1000))
got = pen.item(), pen.output(), pen.label()
assert got == (7, 7, "text"), ascii(got)
