#include <pcre2.h>
#include <stdio.h>

int main(void) {
  int error;
  PCRE2_SIZE offset;
  pcre2_code* pattern = pcre2_compile((PCRE2_SPTR) "(\\w+)@(\\w+)", PCRE2_ZERO_TERMINATED, 0, &error, &offset, NULL);
  pcre2_match_data* match = pcre2_match_data_create_from_pattern(pattern, NULL);
  int count = pcre2_match(pattern, (PCRE2_SPTR) "to ann@shop", 11, 0, 0, match, NULL);
  PCRE2_SIZE* places = pcre2_get_ovector_pointer(match);
  for (int i = 0; i < count; i++) printf("%zu %zu\n", places[2 * i], places[2 * i + 1]);
  pcre2_match_data_free(match);
  pcre2_code_free(pattern);
  if (!pcre2_compile((PCRE2_SPTR) "(a", PCRE2_ZERO_TERMINATED, 0, &error, &offset, NULL)) {
    PCRE2_UCHAR message[256];
    pcre2_get_error_message(error, message, sizeof message);
    printf("%zu %s\n", offset, message);
  }
}
