#pragma once

#include <voxflow/mesh/mesh.hpp>

#include <filesystem>

/// File formats that a plugin offers to the readers and writers, with `file_format` in `VOXFLOW_PLUGIN`.
/// A writer gets its file from `context.create(path)`, and errors name the file.
namespace voxflow {

class Context;

/// For `read_mesh` and `write_mesh`. Either function may be left empty.
struct MeshFormat {
    static constexpr std::string_view kind = "mesh_format";

    std::function<Mesh(const std::filesystem::path&, Context&)> read = nullptr;
    std::function<void(const Mesh&, const std::filesystem::path&, Context&)> write = nullptr;
};

} // namespace voxflow
