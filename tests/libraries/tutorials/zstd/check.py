import zs

text = b"hello world " * 1000
packed = bytearray(zs.ZSTD_compressBound(len(text)))
n = zs.ZSTD_compress(packed, len(packed), text, len(text), 1)
assert not zs.ZSTD_isError(n) and n < 100 and packed[:4] == b"\x28\xb5\x2f\xfd"
back = bytearray(zs.ZSTD_getFrameContentSize(packed[:n]))
assert zs.ZSTD_decompress(back, len(back), packed[:n]) == 12000 and back == text
