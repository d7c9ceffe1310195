#pragma once

#include <voxflow/geometry/triangulation.hpp>

/// A PLY file may hold its faces in several elements, and as strips of triangles.
namespace voxflow::plugins::io {

/// Appends the triangles of the strips from `begin` to before `end` in `indices`, as positions there. An index of -1 or
/// `restart` starts a new strip. Triangles that use a vertex twice only join two strips, and are left out.
void add_strip_triangles(std::span<const double> indices, std::size_t begin, std::size_t end, double restart,
                         std::vector<CornerTriangle>& triangles);

/// Appends the faces of `more`, which use the vertices of `mesh`, with their attributes and groups. Where only one of
/// the two has an attribute, the faces of the other get its default.
void append_faces(MeshData& mesh, MeshData more);

} // namespace voxflow::plugins::io
