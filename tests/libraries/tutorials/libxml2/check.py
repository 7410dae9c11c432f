import lx

text = "<story><info id='7'><keyword>tea</keyword><keyword>jam</keyword></info></story>"
doc = lx.xmlReadMemory(text, len(text), "story.xml", None, 0)
root = lx.xmlDocGetRootElement(doc)
assert not lx.xmlStrcmp(root.name, "story")
info = root.children
print(info.name, lx.xmlGetProp(info, "id"))
node = info.children
while node:
    if node.type == lx.XML_ELEMENT_NODE:
        print(lx.xmlNodeListGetString(doc, node.children, 1))
    node = node.next
lx.xmlNewProp(lx.xmlNewTextChild(info, None, "keyword", "oat"), "new", "yes")
dumped, size = lx.xmlDocDumpMemory(doc)
print(dumped, size)
lx.xmlFreeDoc(doc)
lx.xmlCleanupParser()
