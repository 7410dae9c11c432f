#include <tiny_obj_loader.h>

#include <cstdio>

int main() {
  tinyobj::ObjReaderConfig config;
  config.triangulate = true;
  tinyobj::ObjReader reader;
  if (!reader.ParseFromString("o tile\nv 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nf 1 2 3 4\n", "", config)) return 1;
  const auto& attributes = reader.GetAttrib();
  for (const auto& shape : reader.GetShapes()) {
    std::printf("%s %d\n", shape.name.c_str(), int(shape.mesh.num_face_vertices[0]));
    for (auto index : shape.mesh.indices) std::printf("%.1f\n", attributes.vertices[3 * index.vertex_index]);
  }
}
