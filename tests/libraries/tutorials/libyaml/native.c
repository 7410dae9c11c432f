#include <yaml.h>

int main(void) {
  yaml_parser_t parser;
  yaml_event_t event;
  yaml_parser_initialize(&parser);
  yaml_parser_set_input_string(&parser, (const unsigned char*)"tea: [1, green]", 15);
  for (int done = 0; !done;) {
    if (!yaml_parser_parse(&parser, &event)) return 1;
    if (event.type == YAML_SCALAR_EVENT) printf("%s %zu\n", event.data.scalar.value, event.start_mark.column);
    done = event.type == YAML_STREAM_END_EVENT;
    yaml_event_delete(&event);
  }
  yaml_parser_delete(&parser);
}
