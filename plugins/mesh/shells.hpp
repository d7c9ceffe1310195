#pragma once

#include <voxflow/geometry/topology.hpp>

namespace voxflow::plugins::mesh {

/// A shell is a set of faces that are joined by their sides' partners.
struct Shell {
    std::vector<std::size_t> faces;
    Extent extent = {};
    bool closed = true;
    double volume = 0; ///< This is what a closed shell encloses.
};

/// Finds the shells of a mesh, and which faces must turn over so that each shell faces outwards. At an edge with more
/// than two faces, those that bound the same wedge of a solid are partners.
class Shells {
public:
    static constexpr std::size_t none = HalfEdges::none;

    /// The mesh must outlive this object.
    explicit Shells(const MeshData& source);

    const MeshData& mesh;
    const HalfEdges edges;
    std::vector<std::size_t> partner;  ///< Each side has another on its edge, or `none`.
    std::vector<std::size_t> shell_of; ///< Each face has a shell.
    std::vector<bool> turned;          ///< Each face has a flag.
    std::vector<Shell> all;
    /// These are the sides of each edge that has more than two.
    std::vector<std::vector<std::size_t>> crowded_edges;

    const Shell& at_side(std::size_t side) const { return all[shell_of[edges.face(side)]]; }
    void turn(const Shell& shell);

private:
    bool rises(std::size_t side) const { return (edges.from(side) < edges.to(side)) != turned[edges.face(side)]; }
    void grow_all();
    void grow(std::size_t seed);
    void check_rims();
    void face_outwards(Shell& shell);
    void pair_crowded_edge(std::vector<std::size_t> sides);
    void pair_round_edge(std::span<const std::size_t> sides);
};

} // namespace voxflow::plugins::mesh
