#include <cairo.h>
#include <stdio.h>

int main(void) {
  cairo_surface_t* surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 24, 8);
  cairo_t* cr = cairo_create(surface);
  cairo_set_source_rgb(cr, 0, 0, 1);
  cairo_rectangle(cr, 0, 0, 12, 8);
  cairo_fill(cr);
  double dashes[] = {2, 1};
  cairo_set_dash(cr, dashes, 2, 0);
  cairo_move_to(cr, 14, 4);
  cairo_line_to(cr, 22, 4);
  cairo_stroke(cr);
  cairo_scale(cr, 2, 3);
  cairo_matrix_t matrix;
  cairo_get_matrix(cr, &matrix);
  printf("%.1f %s\n", matrix.yy, cairo_status_to_string(cairo_status(cr)));
  cairo_destroy(cr);
  cairo_surface_flush(surface);
  unsigned char* pixels = cairo_image_surface_get_data(surface);
  int total = 0;
  for (int i = 0; i < 8 * cairo_image_surface_get_stride(surface); i++) total += pixels[i];
  printf("%d %d\n", total, cairo_surface_write_to_png(surface, "native.png"));
  cairo_surface_destroy(surface);
}
