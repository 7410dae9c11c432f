"""The only stage that imports clang: it reads headers into `bindwright.model`."""
