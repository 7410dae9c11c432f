import zl

packed, back = bytearray(100), bytearray(100)
stream = zl.z_stream()
print(zl.deflateInit(stream, zl.Z_BEST_COMPRESSION))
stream.next_in, stream.avail_in = b"hello, hello, hello!", 20
stream.next_out, stream.avail_out = packed, len(packed)
print(zl.deflate(stream, zl.Z_FINISH), stream.total_out, stream.avail_out)
zl.deflateEnd(stream)
size = [len(back)]
code = zl.uncompress(back, size, packed, stream.total_out)
print(code, back[: size[0]].decode(), zl.crc32(0, back, size[0]))
