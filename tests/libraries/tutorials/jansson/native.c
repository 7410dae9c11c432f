#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  json_error_t error;
  json_t* root = json_loads("[{\"sha\": \"ab12\", \"commit\": {\"message\": \"first\"}}]", 0, &error);
  if (!json_is_array(root)) return 1;
  for (size_t i = 0; i < json_array_size(root); i++) {
    json_t* data = json_array_get(root, i);
    json_t* sha = json_object_get(data, "sha");
    if (!json_is_object(data) || !json_is_string(sha)) return 1;
    json_t* message = json_object_get(json_object_get(data, "commit"), "message");
    printf("%s %s\n", json_string_value(sha), json_string_value(message));
  }
  json_decref(root);
  if (!json_loads("[1,\n oops]", 0, &error)) printf("%d %s\n", error.line, error.text);
  json_t* made = json_object();
  json_object_set_new(made, "n", json_integer(42));
  json_object_set_new(made, "ok", json_true());
  puts(json_dumps(made, JSON_INDENT(2) | JSON_SORT_KEYS));
  json_decref(made);
}
