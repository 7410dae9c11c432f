import gb


def show_links(node):
    if node.type != gb.GUMBO_NODE_ELEMENT:
        return
    element = node.v.element
    if element.tag == gb.GUMBO_TAG_A:
        print(gb.gumbo_get_attribute(element.attributes, "href").value)
    for i in range(element.children.length):
        show_links(element.children.data[i].cast(gb.GumboNode))


output = gb.gumbo_parse("<p><a href='tea.html'>Tea</a> <a href='jam.html'>Jam</a>")
show_links(output.root)
gb.gumbo_destroy_output(gb.kGumboDefaultOptions, output)
