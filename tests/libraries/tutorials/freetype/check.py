import ft

_, library = ft.FT_Init_FreeType()
error, face = ft.FT_New_Face(library, "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", 0)
assert not error
print(face.family_name, int(ft.FT_IS_SCALABLE(face)))
ft.FT_Set_Pixel_Sizes(face, 0, 16)
ft.FT_Load_Char(face, ord("A"), ft.FT_LOAD_RENDER)
bitmap = face.glyph.bitmap
print(bitmap.width, sum(bitmap.buffer[i] for i in range(bitmap.rows * bitmap.pitch)), face.glyph.advance.x >> 6)
ft.FT_Done_Face(face)
ft.FT_Done_FreeType(library)
