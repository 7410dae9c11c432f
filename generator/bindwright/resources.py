"""Where bindwright's own files are, in a checkout and in an install alike."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
RUNTIME = PACKAGE / "runtime"

# In a checkout these two are links to the top-level folders. A wheel holds the files themselves.
TEMPLATES = (PACKAGE / "templates").resolve()
HEADERS = (PACKAGE / "headers").resolve()


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("BINDWRIGHT_CACHE") or user_cache_path("bindwright")).absolute()
