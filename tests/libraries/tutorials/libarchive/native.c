#include <archive.h>
#include <archive_entry.h>

int main(void) {
  struct archive* out = archive_write_new();
  archive_write_add_filter_gzip(out);
  archive_write_set_format_pax_restricted(out);
  archive_write_open_filename(out, "native.tar.gz");
  struct archive_entry* entry = archive_entry_new();
  archive_entry_set_pathname(entry, "tea.txt");
  archive_entry_set_size(entry, 5);
  archive_entry_set_filetype(entry, AE_IFREG);
  archive_entry_set_perm(entry, 0644);
  archive_write_header(out, entry);
  printf("%zd\n", archive_write_data(out, "green", 5));
  archive_entry_free(entry);
  archive_write_close(out);
  archive_write_free(out);
  struct archive* in = archive_read_new();
  archive_read_support_filter_all(in);
  archive_read_support_format_all(in);
  printf("%d\n", archive_read_open_filename(in, "native.tar.gz", 10240));
  while (archive_read_next_header(in, &entry) == ARCHIVE_OK) {
    char buffer[16];
    int size = archive_read_data(in, buffer, sizeof buffer);
    printf("%s %.*s\n", archive_entry_pathname(entry), size, buffer);
  }
  printf("%d\n", archive_read_free(in));
}
