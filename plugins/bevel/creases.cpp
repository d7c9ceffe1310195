#include "bevel/creases.hpp"

#include <voxflow/core/work.hpp>

namespace voxflow::plugins::bevel {
namespace {

constexpr double pi = std::numbers::pi;

/// A mitre is at most this many offsets long. Round a corner that is nearly a full turn, the two offset lines would
/// meet far away.
constexpr double longest_mitre = 4;

} // namespace

Creases::Creases(const MeshData& source, double degrees)
    : mesh(source), edges(source), planes(source, edges), normals(planes.normals), sharp(source.corners.size()),
      sector_of(source.corners.size(), none) {
    mark_sharp_edges(degrees);
    for (std::size_t side = 0; side < sharp.size(); ++side)
        if (sharp[side] && sector_of[side] == none) add_hub(side);
    parallel_ranges(sectors.size(), 1 << 12, [&](std::size_t begin, std::size_t end) {
        for (; begin < end; ++begin) find_shift(sectors[begin]);
    });
}

void Creases::mark_sharp_edges(double degrees) {
    for (std::size_t side = 0; side < sharp.size(); ++side) {
        const std::size_t other = edges.opposite(side);
        sharp[side] = other != none && along(side) != Vec3{} &&
                      is_sharper(normals[edges.face(side)], normals[edges.face(other)], degrees);
    }
    // An edge that is the only sharp one at both of its ends would have no width anywhere, so it does not count.
    const auto is_alone = [&](std::size_t side) {
        std::size_t corner = turned(side);
        while (corner != none && !sharp[corner]) corner = turned(corner);
        return corner == side;
    };
    for (std::size_t side = 0; side < sharp.size(); ++side)
        if (sharp[side] && is_alone(side) && is_alone(edges.opposite(side))) {
            sharp[side] = false;
            sharp[edges.opposite(side)] = false;
        }
}

/// Adds the hub that a corner belongs to, and its sectors. It first walks clockwise to the rim of the mesh, if the fan
/// reaches that, and then collects the corners counter-clockwise.
void Creases::add_hub(std::size_t corner) {
    Hub hub{mesh.corners[corner], sectors.size()};
    std::size_t start = corner;
    do {
        hub.closed = edges.opposite(start) != none;
        if (hub.closed) start = edges.next(edges.opposite(start));
    } while (hub.closed && start != corner);

    corner = start;
    do {
        if (corner == start || sharp[corner]) sectors.push_back({hubs.size(), corner, corner});
        sectors.back().last = corner;
        sector_of[corner] = sectors.size() - 1;
        corner = turned(corner);
    } while (corner != none && corner != start);
    hub.sectors = sectors.size() - hub.first_sector;
    hubs.push_back(hub);
}

/// Each face is a wedge of its own. The angles of strays mean nothing, though, so in a sector that has one, the faces
/// of each plane make one wedge, which is measured between its outer sides.
std::vector<Creases::Wedge> Creases::wedges_of(const Sector& sector) const {
    bool has_stray = planes.is_stray(edges.face(sector.last));
    for (std::size_t corner = sector.first; corner != sector.last; corner = turned(corner))
        has_stray = has_stray || planes.is_stray(edges.face(corner));
    std::vector<Wedge> wedges;
    double start = 0;
    for (std::size_t first = sector.first, last = none; last != sector.last; first = turned(last)) {
        const Vec3 normal = normals[edges.face(first)];
        last = first;
        while (has_stray && last != sector.last && planes.share_plane(edges.face(last), edges.face(turned(last))))
            last = turned(last);
        double angle = edges.angle(first, normal);
        if (has_stray) {
            const Vec3 ahead = along(first), back = -along(edges.previous(last));
            angle = std::atan2(dot(cross(ahead, back), normal), dot(ahead, back));
            // Rounding may give a needle an angle just below zero, which is no full turn.
            angle = angle < -1e-3 ? angle + 2 * pi : std::max(angle, 0.0);
        }
        wedges.push_back({first, start, angle});
        start += angle;
    }
    return wedges;
}

/// Sets a sector's normal, shift and home. The shifted point is where the two offset lines meet when the sector is laid
/// flat.
void Creases::find_shift(Sector& sector) const {
    const std::vector<Wedge> wedges = wedges_of(sector);
    const double total = wedges.back().start + wedges.back().angle;
    std::vector<std::size_t> folds;
    for (std::size_t index = 0; index < wedges.size(); ++index) {
        const Vec3 normal = normals[edges.face(wedges[index].corner)];
        if (index > 0 && is_sharper(normals[edges.face(wedges[index - 1].corner)], normal, 0.05))
            folds.push_back(index);
        sector.normal += normal * wedges[index].angle;
    }
    sector.normal = normalized(sector.normal);
    sector.home = edges.face(sector.first);
    if (hubs[sector.hub].is_tip()) return;

    // The shifted point is at `distance` from the vertex, and at the angle `bearing` from the sector's first side.
    double bearing = total / 2, distance = 1 / std::max(std::sin(bearing), total > pi ? 1 / longest_mitre : 1e-6);
    const bool starts_sharp = sharp[sector.first], ends_sharp = sharp[edges.previous(sector.last)];
    if (!starts_sharp || !ends_sharp) {
        // The point slides along the rim of the mesh, unless that is too nearly in line with the sharp edge.
        const double from_sharp = total < 0.9 * pi ? total : pi / 2;
        bearing = starts_sharp ? from_sharp : total - from_sharp;
        distance = 1 / std::max(std::sin(from_sharp), 1e-6);
    } else if (folds.size() == 1) {
        // The point slides along the only fold, which keeps the faces on both sides of the fold flat.
        const double fold = wedges[folds.front()].start, one = std::sin(fold), other = std::sin(total - fold);
        if (std::min(one, other) > 0.7 * std::max(one, other) && std::min(one, other) > 0) {
            bearing = fold;
            distance = 2 / (one + other);
        }
    }
    const Wedge& wedge =
        *std::find_if(wedges.rbegin(), wedges.rend() - 1, [&](const Wedge& one) { return one.start <= bearing; });
    sector.home = edges.face(wedge.corner);
    const Vec3 ahead = normalized(along(wedge.corner));
    const auto [cosine, sine] = cosine_and_sine((bearing - wedge.start) * (180 / pi));
    sector.shift = (ahead * cosine + normalized(cross(normals[sector.home], ahead)) * sine) * distance;
}

} // namespace voxflow::plugins::bevel
