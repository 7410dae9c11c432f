import xp

events, p = [], xp.XML_ParserCreate(None)
xp.XML_SetElementHandler(p, lambda *a: events.append((a[-2], list(a[-1]))), lambda *a: events.append("/" + a[-1]))
assert xp.XML_Parse(p, '<a x="1"><b/></a>', 1) == xp.XML_STATUS_OK
assert events == [("a", ["x", "1"]), ("b", []), "/b", "/a"], events
xp.XML_ParserFree(p)
