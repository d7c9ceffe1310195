#include "level_sets/surfaces/surface.hpp"

#include "level_sets/lattices.hpp"
#include "level_sets/surfaces/adaptive_mesh.hpp"

namespace voxflow::plugins::level_sets {
namespace {

constexpr double unreached = std::numeric_limits<double>::infinity();
constexpr std::uint32_t patches_per_node = 12;

/// No place on a plane is further than about this many voxels from a vertex of its mesh.
constexpr double patch_radius_voxels = 0.75;

double squared_length(Vec3 vector) { return dot(vector, vector); }

double squared_gap(const Extent& extent, Vec3 place) {
    return squared_length(place - lowest(highest(place, extent.min), extent.max));
}

/// Returns the direction of the normal at each vertex of a mesh of quads.
std::vector<Vec3> vertex_normals(const MeshData& mesh) {
    std::vector<Vec3> normals(mesh.points.size());
    for (std::size_t face = 0; face < mesh.face_count(); ++face) {
        const auto quad = mesh.face(face);
        const Vec3 area =
            cross(mesh.points[quad[2]] - mesh.points[quad[0]], mesh.points[quad[3]] - mesh.points[quad[1]]);
        for (const VertexIndex vertex : quad) normals[vertex] += area;
    }
    return normals;
}

} // namespace

BoundingBall::BoundingBall(const Affine& map, const Box& box)
    : centre(map.to_world((to_vec3(box.min) + to_vec3(box.max)) / 2)) {
    const Vec3 half = to_vec3(box.max - box.min) / 2;
    for (const double x : {-half.x, half.x})
        for (const double y : {-half.y, half.y})
            radius = std::max(radius, squared_length(map.axes[0] * x + map.axes[1] * y + map.axes[2] * half.z));
    radius = std::sqrt(radius);
}

Surface::Surface(const Volume& sdf) : patch_radius_(patch_radius_voxels * voxel_size_of(sdf.lattice())) {
    // An image is meshed as a prism. One ring of the prism's vertices, half a voxel above the image, gives the outline.
    const Affine map = upright_map(sdf.lattice());
    const Index3 deep = deep_axes(sdf.bounds());
    const MeshData mesh = adaptive_mesh(extruded(sdf.placed(map, Space::none), 2), {});
    const std::vector<Vec3> normals = vertex_normals(mesh);
    for (std::size_t vertex = 0; vertex < mesh.points.size(); ++vertex) {
        Vec3 index = map.to_index(mesh.points[vertex]);
        Index3 voxel;
        bool is_wanted = true;
        for (int axis = 0; axis < 3; ++axis) {
            if (deep[axis] == 0) {
                is_wanted = is_wanted && std::abs(index[axis] - sdf.bounds().min[axis] - 0.5) < 0.25;
                index[axis] = sdf.bounds().min[axis];
            }
            voxel[axis] = int(std::floor(index[axis]));
        }
        if (!is_wanted) continue;
        patches_.push_back({map.to_world(index), normalized(normals[vertex])});
        voxels_ = voxels_ | Box{voxel, voxel + deep};
    }
    if (!patches_.empty()) build(0, std::uint32_t(patches_.size()));
}

/// Appends the subtree of these patches. It halves them along the axis on which they spread widest.
void Surface::build(std::uint32_t begin, std::uint32_t end) {
    const std::size_t index = nodes_.size();
    Extent extent;
    for (std::uint32_t patch = begin; patch < end; ++patch) extent.add(patches_[patch].centre);
    nodes_.push_back({extent, begin, end});
    if (end - begin <= patches_per_node) return;
    if (end - begin > 10000) check_cancelled();
    const Vec3 size = extent.max - extent.min;
    const int axis = std::max({0, 1, 2}, [&](int a, int b) { return size[a] < size[b]; });
    const std::uint32_t middle = begin + (end - begin) / 2;
    std::nth_element(patches_.begin() + begin, patches_.begin() + middle, patches_.begin() + end,
                     [axis](const Patch& a, const Patch& b) { return a.centre[axis] < b.centre[axis]; });
    build(begin, middle);
    nodes_[index].second_child = std::uint32_t(nodes_.size());
    build(middle, end);
}

/// Calls `visit(patch, squared distance)` for the patches of a subtree that are within reach, which `visit` may lower.
/// The nearer child of each node comes first.
template <class Visit>
void Surface::search(std::uint32_t index, Vec3 place, double& squared_reach, const Visit& visit) const {
    const Node& node = nodes_[index];
    if (node.second_child == 0) {
        for (std::uint32_t patch = node.begin; patch < node.end; ++patch)
            if (const double squared = squared_length(patches_[patch].centre - place); squared <= squared_reach)
                visit(patches_[patch], squared);
        return;
    }
    const std::pair one(squared_gap(nodes_[index + 1].extent, place), index + 1),
        other(squared_gap(nodes_[node.second_child].extent, place), node.second_child);
    for (const auto& [gap, child] : {std::min(one, other), std::max(one, other)})
        if (gap <= squared_reach) search(child, place, squared_reach, visit);
}

bool Surface::is_near(Vec3 place, double reach) const {
    double squared_reach = reach * reach;
    if (!nodes_.empty()) search(0, place, squared_reach, [&](const Patch&, double) { squared_reach = -1; });
    return squared_reach < 0;
}

const Surface::Patch* Surface::nearest(Vec3 place, double reach) const {
    const Patch* found = nullptr;
    double squared_reach = reach * reach;
    if (!nodes_.empty())
        search(0, place, squared_reach, [&](const Patch& patch, double squared) {
            if (found == nullptr || squared < squared_reach || &patch < found) found = &patch;
            squared_reach = squared;
        });
    return found;
}

/// The centre of the nearest patch lies a little to one side of the nearest place of the surface. That part of the way
/// is left out, up to the patch's radius. So the distance to a plane is exact, and that to an edge is hardly changed.
double Surface::distance_to(const Patch& patch, Vec3 place) const {
    const Vec3 way = place - patch.centre;
    const double height = dot(way, patch.normal);
    return std::sqrt(std::max(height * height, squared_length(way) - patch_radius_ * patch_radius_));
}

double Surface::distance(Vec3 place) const {
    const Patch* patch = nearest(place, unreached);
    return patch != nullptr ? distance_to(*patch, place) : unreached;
}

/// Finds the nearest patch of each voxel of a box. It halves the box again and again, and drops the patches that can no
/// longer be the nearest to any voxel (Kanungo et al., "An Efficient k-Means Clustering Algorithm", 2002).
class Surface::BoxSearch {
public:
    BoxSearch(const Surface& surface, const Affine& map, const Box& box, double reach)
        : surface_(surface), map_(map), box_(box), reach_(reach), slack_(1e-3 * surface.patch_radius_),
          distances_(std::size_t(box.count()), unreached) {}

    std::vector<double> distances() && {
        const BoundingBall ball(map_, box_);
        const Patch* first = surface_.nearest(ball.centre, reach_ + ball.radius + slack_);
        if (first == nullptr) return std::move(distances_);
        const double farthest = std::min(length(first->centre - ball.centre) + ball.radius, reach_);
        const double reach = farthest + ball.radius + slack_;
        double squared_reach = reach * reach;
        const Contest contest(*this, box_, ball, first->centre);
        surface_.search(0, ball.centre, squared_reach, [&](const Patch& patch, double) {
            if (contest.can_win(patch.centre)) candidates_.push_back(&patch);
        });
        // Of patches that are equally near, the first in the surface's order wins.
        std::ranges::sort(candidates_);
        settle(box_, 0);
        return std::move(distances_);
    }

private:
    /// Tells which patches are as near as a rival to some place in a box.
    struct Contest {
        Contest(const BoxSearch& search, const Box& box, const BoundingBall& ball, Vec3 rival_centre)
            : centre(ball.centre), rival(rival_centre),
              to_beat(squared_length(rival - centre) + search.slack_ * search.surface_.patch_radius_) {
            for (std::size_t axis = 0; axis < 3; ++axis)
                sides[axis] = search.map_.axes[axis] * (box.size()[int(axis)] - 1);
        }
        bool can_win(Vec3 patch) const {
            const Vec3 apart = patch - rival;
            return squared_length(patch - centre) <= to_beat + std::abs(dot(sides[0], apart)) +
                                                         std::abs(dot(sides[1], apart)) +
                                                         std::abs(dot(sides[2], apart));
        }

        Vec3 centre, rival;
        double to_beat;
        std::array<Vec3, 3> sides;
    };

    /// Returns the nearest of the candidates from `begin` on.
    const Patch& nearest_from(std::size_t begin, Vec3 place) const {
        const Patch* best = candidates_[begin];
        double least = unreached;
        for (const Patch* patch : std::span(candidates_).subspan(begin)) {
            const double squared = squared_length(patch->centre - place);
            best = squared < least ? patch : best;
            least = std::min(least, squared);
        }
        return *best;
    }

    /// Measures a part of the box, whose contenders are the candidates from `begin` on.
    void settle(const Box& part, std::size_t begin) {
        const Index3 size = part.size();
        if (std::max({size.x, size.y, size.z}) <= 2) {
            for_each_voxel(part, [&](Index3 voxel) { measure(voxel, begin); });
            return;
        }
        const Index3 half{(size.x + 1) / 2, (size.y + 1) / 2, (size.z + 1) / 2};
        for_each_voxel(Box::of_size({2, 2, 2}), [&](Index3 octant) {
            const Index3 shift{octant.x * half.x, octant.y * half.y, octant.z * half.z};
            const Box child = Box::of_size(half, part.min + shift) & part;
            if (!child.empty()) narrow_down(child, begin);
        });
    }

    void narrow_down(const Box& part, std::size_t begin) {
        const BoundingBall ball(map_, part);
        const Vec3 rival = nearest_from(begin, ball.centre).centre;
        if (length(rival - ball.centre) > reach_ + ball.radius + slack_) return;
        const Contest contest(*this, part, ball, rival);
        const std::size_t end = candidates_.size();
        std::size_t kept = end;
        candidates_.resize(2 * end - begin);
        for (std::size_t candidate = begin; candidate < end; ++candidate) {
            candidates_[kept] = candidates_[candidate];
            kept += contest.can_win(candidates_[candidate]->centre) ? 1 : 0;
        }
        candidates_.resize(kept);
        settle(part, end);
        candidates_.resize(end);
    }

    void measure(Index3 voxel, std::size_t begin) {
        const Vec3 place = map_.to_world(to_vec3(voxel));
        const Patch& patch = nearest_from(begin, place);
        if (squared_length(patch.centre - place) > reach_ * reach_) return;
        const Index3 at = voxel - box_.min, size = box_.size();
        distances_[(std::size_t(at.z) * size.y + at.y) * size.x + at.x] = surface_.distance_to(patch, place);
    }

    const Surface& surface_;
    Affine map_;
    Box box_;
    /// The slack is a length that outweighs rounding.
    double reach_, slack_;
    std::vector<double> distances_;
    /// This is a stack of lists, one for each part that is being settled.
    std::vector<const Patch*> candidates_;
};

std::vector<double> Surface::distances(const Affine& map, const Box& box, double reach) const {
    return BoxSearch(*this, map, box, reach).distances();
}

} // namespace voxflow::plugins::level_sets
