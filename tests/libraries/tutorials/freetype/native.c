#include <freetype/freetype.h>

int main(void) {
  FT_Library library;
  FT_Face face;
  FT_Init_FreeType(&library);
  if (FT_New_Face(library, "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", 0, &face)) return 1;
  printf("%s %d\n", face->family_name, FT_IS_SCALABLE(face));
  FT_Set_Pixel_Sizes(face, 0, 16);
  FT_Load_Char(face, 'A', FT_LOAD_RENDER);
  FT_Bitmap* bitmap = &face->glyph->bitmap;
  int ink = 0;
  for (unsigned i = 0; i < bitmap->rows * bitmap->pitch; i++) ink += bitmap->buffer[i];
  printf("%u %d %ld\n", bitmap->width, ink, face->glyph->advance.x >> 6);
  FT_Done_Face(face);
  FT_Done_FreeType(library);
}
