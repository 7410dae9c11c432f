import uv

count = 0


def tick(handle):
    global count
    count += 1
    if count == 100:
        uv.uv_idle_stop(handle)


idler = uv.uv_idle_t()
uv.uv_idle_init(uv.uv_default_loop(), idler)
uv.uv_idle_start(idler, tick)
uv.uv_run(uv.uv_default_loop(), uv.UV_RUN_DEFAULT)
uv.uv_close(idler, None)
uv.uv_run(uv.uv_default_loop(), uv.UV_RUN_DEFAULT)
print(count, uv.uv_loop_close(uv.uv_default_loop()))
