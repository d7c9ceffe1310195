#pragma once

#include "bevel/planes.hpp"

namespace voxflow::plugins::bevel {

constexpr std::size_t none = HalfEdges::none;

/// A sector is the faces round a vertex from one sharp edge to the next, counter-clockwise. Their corners at the vertex
/// move back from both edges as one point.
struct Sector {
    std::size_t hub;
    /// These are the sector's first and last corners. Its sharp edges are the sides `first` and `previous(last)`.
    std::size_t first, last;
    Vec3 normal = {};
    Vec3 shift = {};      ///< The corners move by this much for an offset of one.
    std::size_t home = 0; ///< The shifted point lies in this face.
};

/// A hub is one fan of faces round a vertex that has sharp edges. They divide it into sectors.
struct Hub {
    VertexIndex vertex;
    std::size_t first_sector, sectors = 0;
    bool closed = true; ///< A fan that is not closed ends at the rim of the mesh.

    /// Returns whether a single sharp edge fades out here, so that its bevel narrows to the vertex.
    bool is_tip() const { return closed && sectors == 1; }
};

/// Finds the sharp edges of a mesh, and how they divide the faces round each vertex.
class Creases {
public:
    /// Takes the edges that bend by more than `degrees` as sharp. The mesh must outlive this object.
    Creases(const MeshData& source, double degrees);

    const MeshData& mesh;
    const HalfEdges edges;
    const Planes planes;
    const std::vector<Vec3>& normals; ///< These are the normals of `planes`.
    std::vector<bool> sharp;          ///< Each side has a flag.
    std::vector<Hub> hubs;
    std::vector<Sector> sectors;
    std::vector<std::size_t> sector_of; ///< Each corner has a sector, or `none` if it is in no hub.

    Vec3 position(std::size_t corner) const { return mesh.points[mesh.corners[corner]]; }
    Vec3 along(std::size_t side) const { return position(edges.next(side)) - position(side); }
    /// Returns the next corner counter-clockwise round the vertex, or `none` at the rim of the mesh.
    std::size_t turned(std::size_t corner) const { return edges.opposite(edges.previous(corner)); }

private:
    /// A wedge is a flat part of a sector, from one corner on. It starts at an angle from the sector's first side.
    struct Wedge {
        std::size_t corner;
        double start, angle;
    };

    void mark_sharp_edges(double degrees);
    void add_hub(std::size_t corner);
    std::vector<Wedge> wedges_of(const Sector& sector) const;
    void find_shift(Sector& sector) const;
};

} // namespace voxflow::plugins::bevel
