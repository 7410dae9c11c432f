#include <png.h>

int main(void) {
  unsigned char pixels[] = {255, 0, 0, 0, 0, 255}, back[8];
  png_image out = {.version = PNG_IMAGE_VERSION, .width = 2, .height = 1, .format = PNG_FORMAT_RGB};
  printf("%d\n", png_image_write_to_file(&out, "native.png", 0, pixels, 0, NULL));
  png_image image = {.version = PNG_IMAGE_VERSION};
  png_image_begin_read_from_file(&image, "native.png");
  image.format = PNG_FORMAT_RGBA;
  printf("%u\n", PNG_IMAGE_SIZE(image));
  png_image_finish_read(&image, NULL, back, 0, NULL);
  for (int i = 0; i < 8; i++) printf("%d\n", back[i]);
}
