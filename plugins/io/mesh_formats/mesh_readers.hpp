#pragma once

#include <voxflow/core/files.hpp>
#include <voxflow/mesh/mesh_data.hpp>

#include <functional>

/// A reader keeps polygons, the order of vertices, and attributes. An error names the file and the line or the offset.
/// No count in a header is believed before the file has been seen to be long enough for it.
namespace voxflow::plugins::io {

struct MeshSource {
    const File& file;
    std::function<void(std::string)> warn = [](const std::string&) {};
    std::function<void(const std::filesystem::path&)> depends_on = [](const std::filesystem::path&) {};
};

/// Each name after `g`, `o` and `usemtl` is a group.
MeshData read_obj(const MeshSource& source);
MeshData read_ply(const MeshSource& source);
/// Corners are welded. The solids of a text file that has several are groups.
MeshData read_stl(const MeshSource& source);
MeshData read_off(const MeshSource& source);
MeshData read_xyz(const MeshSource& source);
/// The default scene, with its nodes' transforms applied and each mesh's seams welded. Materials are groups.
MeshData read_gltf(const MeshSource& source);

/// Joins the vertices that have one position. Where that leaves open edges, it also joins those of their vertices that
/// differ only by a float's rounding, if that closes some. Faces that collapse are dropped.
MeshData welded(MeshData mesh);

/// One number for each vertex or face, under the name that a file gave it.
struct NamedColumn {
    std::string name;
    SampleType type = SampleType::float64;
    std::vector<double> values = {};
};

/// Adds columns as attributes and groups: nx, ny, nz become "normal", and so on, the reverse of `write_ply`.
void add_columns(std::vector<NamedColumn> columns, Domain domain, MeshData& mesh);

} // namespace voxflow::plugins::io
