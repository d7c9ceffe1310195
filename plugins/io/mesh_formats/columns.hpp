#pragma once

#include <voxflow/mesh/mesh_data.hpp>

namespace voxflow::plugins::io {

/// A column holds one number for each vertex or face, under the name that a file gave it.
struct NamedColumn {
    std::string name;
    SampleType type = SampleType::float64;
    std::vector<double> values = {};
};

/// Adds columns to a mesh as attributes and groups. It reverses the naming of `write_ply`: the columns nx, ny and nz
/// become the attribute "normal", and so on. The mesh must have no groups in this domain yet.
void add_columns(std::vector<NamedColumn> columns, Domain domain, MeshData& mesh);

} // namespace voxflow::plugins::io
