#include <uv.h>

static int count;

static void tick(uv_idle_t* handle) {
  if (++count == 100) uv_idle_stop(handle);
}

int main(void) {
  uv_idle_t idler;
  uv_idle_init(uv_default_loop(), &idler);
  uv_idle_start(&idler, tick);
  uv_run(uv_default_loop(), UV_RUN_DEFAULT);
  uv_close((uv_handle_t*)&idler, NULL);
  uv_run(uv_default_loop(), UV_RUN_DEFAULT);
  printf("%d %d\n", count, uv_loop_close(uv_default_loop()));
}
