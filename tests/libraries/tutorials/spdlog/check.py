import pathlib
import tempfile

import sl

sl.info("Welcome")
with tempfile.TemporaryDirectory() as d:
    log = sl.basic_logger_mt("file", d + "/log.txt")
    log.set_pattern("%l %v")
    log.info("plain")
    log.warn("padded {:04d}", 12)
    log.debug("hidden")
    log.flush()
    assert pathlib.Path(d, "log.txt").read_text() == "info plain\nwarning padded 0012\n"
