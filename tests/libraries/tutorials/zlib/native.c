#include <stdio.h>
#include <zlib.h>

int main(void) {
  unsigned char text[] = "hello, hello, hello!", packed[100], back[100];
  z_stream stream = {0};
  printf("%d\n", deflateInit(&stream, Z_BEST_COMPRESSION));
  stream.next_in = text;
  stream.avail_in = 20;
  stream.next_out = packed;
  stream.avail_out = sizeof packed;
  int code = deflate(&stream, Z_FINISH);
  printf("%d %lu %u\n", code, stream.total_out, stream.avail_out);
  deflateEnd(&stream);
  uLongf size = sizeof back;
  code = uncompress(back, &size, packed, stream.total_out);
  printf("%d %.*s %lu\n", code, (int)size, back, crc32(0, back, size));
}
