"""The library to bind and the tools to build with: fetching, flags and symbols."""
