#include <gumbo.h>
#include <stdio.h>

static void show_links(GumboNode* node) {
  if (node->type != GUMBO_NODE_ELEMENT) return;
  if (node->v.element.tag == GUMBO_TAG_A) puts(gumbo_get_attribute(&node->v.element.attributes, "href")->value);
  for (unsigned i = 0; i < node->v.element.children.length; i++) show_links(node->v.element.children.data[i]);
}

int main(void) {
  GumboOutput* output = gumbo_parse("<p><a href='tea.html'>Tea</a> <a href='jam.html'>Jam</a>");
  show_links(output->root);
  gumbo_destroy_output(&kGumboDefaultOptions, output);
}
