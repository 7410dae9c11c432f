import js

error = js.json_error_t()
root = js.json_loads('[{"sha": "ab12", "commit": {"message": "first"}}]', 0, error)
assert js.json_is_array(root)
for i in range(js.json_array_size(root)):
    data = js.json_array_get(root, i)
    sha = js.json_object_get(data, "sha")
    assert js.json_is_object(data) and js.json_is_string(sha)
    message = js.json_object_get(js.json_object_get(data, "commit"), "message")
    print(js.json_string_value(sha), js.json_string_value(message))
js.json_decref(root)
if not js.json_loads("[1,\n oops]", 0, error):
    print(error.line, error.text)
made = js.json_object()
js.json_object_set_new(made, "n", js.json_integer(42))
js.json_object_set_new(made, "ok", js.json_true())
print(js.json_dumps(made, js.JSON_INDENT(2) | js.JSON_SORT_KEYS))
js.json_decref(made)
