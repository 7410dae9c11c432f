#include <libxml/parser.h>
#include <libxml/tree.h>
#include <string.h>

int main(void) {
  const char* text = "<story><info id='7'><keyword>tea</keyword><keyword>jam</keyword></info></story>";
  xmlDocPtr doc = xmlReadMemory(text, strlen(text), "story.xml", NULL, 0);
  xmlNodePtr root = xmlDocGetRootElement(doc);
  if (xmlStrcmp(root->name, BAD_CAST "story")) return 1;
  xmlNodePtr info = root->children;
  printf("%s %s\n", info->name, xmlGetProp(info, BAD_CAST "id"));
  for (xmlNodePtr node = info->children; node; node = node->next) {
    if (node->type == XML_ELEMENT_NODE) printf("%s\n", xmlNodeListGetString(doc, node->children, 1));
  }
  xmlNewProp(xmlNewTextChild(info, NULL, BAD_CAST "keyword", BAD_CAST "oat"), BAD_CAST "new", BAD_CAST "yes");
  xmlChar* dumped;
  int size;
  xmlDocDumpMemory(doc, &dumped, &size);
  printf("%s %d\n", dumped, size);
  xmlFreeDoc(doc);
  xmlCleanupParser();
}
