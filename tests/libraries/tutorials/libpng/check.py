import pn

out = pn.png_image()
out.version, out.width, out.height, out.format = pn.PNG_IMAGE_VERSION, 2, 1, pn.PNG_FORMAT_RGB
print(pn.png_image_write_to_file(out, "python.png", 0, bytes([255, 0, 0, 0, 0, 255]), 0, None))
image = pn.png_image()
image.version = pn.PNG_IMAGE_VERSION
pn.png_image_begin_read_from_file(image, "python.png")
image.format = pn.PNG_FORMAT_RGBA
back = bytearray(pn.PNG_IMAGE_SIZE(image))
print(len(back))
pn.png_image_finish_read(image, None, back, 0, None)
print(*back, sep="\n")
