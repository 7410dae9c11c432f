import pc

pattern, error, offset = pc.pcre2_compile(rb"(\w+)@(\w+)", pc.PCRE2_ZERO_TERMINATED, 0, None)
match = pc.pcre2_match_data_create_from_pattern(pattern, None)
count = pc.pcre2_match(pattern, b"to ann@shop", 11, 0, 0, match, None)
places = pc.pcre2_get_ovector_pointer(match)
for i in range(count):
    print(places[2 * i], places[2 * i + 1])
pc.pcre2_match_data_free(match)
pc.pcre2_code_free(pattern)
pattern, error, offset = pc.pcre2_compile(b"(a", pc.PCRE2_ZERO_TERMINATED, 0, None)
if not pattern:
    message = bytearray(256)
    size = pc.pcre2_get_error_message(error, message, len(message))
    print(offset, message[:size].decode())
