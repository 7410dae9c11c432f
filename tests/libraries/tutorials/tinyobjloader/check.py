import ob

config = ob.ObjReaderConfig()
config.triangulate = True
reader = ob.ObjReader()
assert reader.ParseFromString("o tile\nv 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nf 1 2 3 4\n", "", config)
attributes = reader.GetAttrib()
for shape in reader.GetShapes():
    print(shape.name, shape.mesh.num_face_vertices[0])
    for index in shape.mesh.indices:
        print(attributes.vertices[3 * index.vertex_index])
