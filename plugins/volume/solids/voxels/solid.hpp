#pragma once

#include "volume/solids/voxels/gaps.hpp"

#include <voxflow/volume/lattice.hpp>

#include <memory>

namespace voxflow::plugins::volume {

/// Holds a mesh that is ready to be turned into voxels. Its points are in the index space of the lattice whose centres
/// are at (i + ½) · voxel_size, and its gaps are capped.
class Solid {
public:
    /// Throws if the lattice would be past its limits.
    Solid(const MeshData& mesh, double voxel_size);
    Solid(const Solid&) = delete;
    Solid& operator=(const Solid&) = delete;

    /// Returns the lattice, whose bounds leave an empty voxel all round the mesh.
    const Lattice& lattice() const { return lattice_; }

    /// Returns the mesh's own triangles, followed by those of the caps.
    const Triangles& triangles() const { return *triangles_; }
    std::size_t own_triangle_count() const { return own_triangle_count_; }
    /// Returns the area of all those triangles as seen along each axis.
    Vec3 shadows() const { return shadows_; }
    /// Returns null if the surface has no gaps.
    const Gaps* gaps() const { return gaps_.get(); }

    /// Returns what the user should be told about a mesh that is empty or open. It is empty for any other mesh.
    const std::string& warning() const { return warning_; }

private:
    void shut_gaps();

    MeshData mesh_;
    Lattice lattice_;
    std::size_t own_triangle_count_ = 0;
    std::optional<Triangles> triangles_;
    Vec3 shadows_;
    std::unique_ptr<Gaps> gaps_;
    std::string warning_;
};

} // namespace voxflow::plugins::volume
