#pragma once

#include "volume/solids/gaps.hpp"
#include "volume/solids/scan.hpp"

#include <voxflow/volume/lattice.hpp>

#include <memory>

namespace voxflow::plugins::volume {

/// A mesh as the lattice with centres at (i + ½) · voxel_size sees it: in index space, and with its holes capped.
class Solid {
public:
    /// Throws if the lattice would be past its limits.
    Solid(const MeshData& mesh, double voxel_size);
    Solid(const Solid&) = delete;
    Solid& operator=(const Solid&) = delete;

    /// The bounds leave an empty voxel all round.
    const Lattice& lattice() const { return lattice_; }

    /// The mesh's triangles, and after them those of the caps.
    const Triangles& triangles() const { return *triangles_; }
    std::size_t own_triangle_count() const { return own_triangle_count_; }
    /// Null if the surface has none.
    const Gaps* gaps() const { return gaps_.get(); }

    /// What to tell the user about a mesh that is empty or open; else nothing.
    const std::string& warning() const { return warning_; }

private:
    void shut_gaps();

    MeshData mesh_;
    Lattice lattice_;
    std::size_t own_triangle_count_ = 0;
    std::optional<Triangles> triangles_;
    std::unique_ptr<Gaps> gaps_;
    std::string warning_;
};

} // namespace voxflow::plugins::volume
