import array

import pc

error, offset = array.array("i", [0]), array.array("L", [0])
pattern = pc.pcre2_compile(r"(\w+)@(\w+)", pc.PCRE2_ZERO_TERMINATED, 0, error, offset, None)
match = pc.pcre2_match_data_create_from_pattern(pattern, None)
count = pc.pcre2_match(pattern, b"to ann@shop", 11, 0, 0, match, None)
places = pc.pcre2_get_ovector_pointer(match)
for i in range(count):
    print(places[2 * i], places[2 * i + 1])
pc.pcre2_match_data_free(match)
pc.pcre2_code_free(pattern)
if not pc.pcre2_compile("(a", pc.PCRE2_ZERO_TERMINATED, 0, error, offset, None):
    message = bytearray(256)
    size = pc.pcre2_get_error_message(error[0], message, len(message))
    print(offset[0], message[:size].decode())
