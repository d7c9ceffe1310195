#include "volume/solids/redistancing/surface_points.hpp"

#include "volume/solids/boxes.hpp"
#include "volume/solids/sdf.hpp"

namespace voxflow::plugins::volume {
namespace {

using BrickPoints = SurfacePoints::BrickPoints;

/// A cluster holds the points of a cube with this many voxels a side.
constexpr int cluster_side = 16;

/// Returns the least distance between two extents.
double distance_between(const Extent& a, const Extent& b) {
    return length(highest(highest(a.min - b.max, b.min - a.max), {}));
}

/// Turns a map's axes into triangular form, by the Gram-Schmidt process, and drops its origin.
Affine frame_of(const Affine& map) {
    const auto& [a, b, c] = map.axes;
    const Vec3 x = normalized(a), y = normalized(b - x * dot(b, x)), z = cross(x, y);
    return {{{{length(a), 0, 0}, {dot(b, x), dot(b, y), 0}, {dot(c, x), dot(c, y), std::abs(dot(c, z))}}}, {}};
}

/// Returns a map as it stands in the frame of another.
Affine in_frame_of(const Affine& target, const Affine& map) {
    const Affine frame = frame_of(target), steps{target.axes, {}};
    if (map == target) return frame;
    const auto turned = [&](Vec3 vector) { return frame.to_world(steps.to_index(vector)); };
    return {{turned(map.axes[0]), turned(map.axes[1]), turned(map.axes[2])}, turned(map.origin - target.origin)};
}

/// Returns the extent that a box of one frame's voxels has in the indices of another.
Extent indices_in(const Affine& to, const Affine& from, const Box& box) {
    Extent extent;
    for (const int z : {box.min.z, box.max.z})
        for (const int y : {box.min.y, box.max.y})
            for (const int x : {box.min.x, box.max.x}) extent.add(to.to_index(from.to_world(to_vec3({x, y, z}))));
    return extent;
}

/// Returns how many voxels of a frame a length can span along each axis.
Vec3 voxels_spanned(const Affine& frame, double distance) {
    const auto per_length = [&](Vec3 axis) { return length(frame.gradient_to_world(axis)); };
    return Vec3{per_length({1, 0, 0}), per_length({0, 1, 0}), per_length({0, 0, 1})} * distance;
}

/// Cuts a volume into bricks. A box is a tile if it has no point: it is uniform, and so are the voxels round it. A box
/// that is inside the solid and touches the bounds does have points, since the surface is shut there.
BrickPlan plan_for(const Volume& volume) {
    // A search looks through the clusters of each brick that is near, so a brick must not reach far along x.
    if (!volume.sparse()) return {volume.bounds(), {128, 64, 64}};
    return {volume.bounds(), volume.brick_shape(), [&](const Box& box) {
                const auto value = volume.uniform(box.grown(1) & volume.bounds());
                const bool inside = value && is_inside(*value, volume.kind());
                return value && (!inside || volume.bounds().contains(box.grown(bordered_axes(volume.bounds()))));
            }};
}

/// Finds the points on the edges that one brick owns. Those lead from each of its voxels to the next along x, y and z.
/// A brick at the lower end of the bounds also owns the edges that lead into it from beyond them.
class Finder {
public:
    Finder(const Volume& volume, const Brick& brick, const Affine& frame)
        : brick_(brick), bounds_(volume.bounds()), kind_(volume.kind()), bordered_(bordered_axes(bounds_)),
          frame_(frame) {
        Box owned = brick.box;
        for (int axis = 0; axis < 3; ++axis)
            if (owned.min[axis] == bounds_.min[axis]) owned.min[axis] -= bordered_[axis];
        samples_ = volume.read_leaves(ends_of(owned) & bounds_);
        if (samples_.is_whole()) find_in(owned);
        else find_in_leaves(owned);
    }

    BrickPoints found() && { return std::move(found_); }

private:
    /// Returns the voxels at both ends of the edges that a box owns.
    static Box ends_of(const Box& owned) { return {owned.min, owned.max + Index3::all(1)}; }

    /// Passes over the parts of a box whose samples have one value, and searches the others. It cuts between clusters.
    void find_in_leaves(const Box& owned) {
        const auto value = samples_.uniform(ends_of(owned) & bounds_);
        if (value && !(is_inside(*value, kind_) && !bounds_.contains(Box{owned.min, owned.max + bordered_}))) {
            if (!std::isnan(*value)) found_.values.add({*value, *value});
            return;
        }
        // A last layer that is too thin to be a box of its own stays with its neighbour.
        const Index3 size = owned.size();
        const int axis = longest_axis(to_vec3(size)), clusters = size[axis] / cluster_side;
        if (clusters < 2) {
            find_in(owned);
            return;
        }
        for (const Box& part : owned.cut(axis, owned.min[axis] + clusters / 2 * cluster_side)) find_in_leaves(part);
    }

    void find_in(const Box& owned) {
        owned_ = owned;
        const Block samples = samples_.block(ends_of(owned) & bounds_);
        inside_ = as_mask(samples, kind_).reframed(ends_of(owned));
        if (kind_ == Kind::sdf) {
            distances_ = samples.converted(SampleType::float32);
            found_.values.add(value_range(*distances_));
        }
        if (inside_.uniform()) return;
        std::vector<std::vector<Point>> cluster_points(std::size_t(owned.size().x / cluster_side + 1));
        for (int z = owned.min.z; z <= owned.max.z; z += cluster_side)
            for (int y = owned.min.y; y <= owned.max.y; y += cluster_side) {
                const Box rows{{owned.min.x, y, z}, {owned.max.x, y + cluster_side - 1, z + cluster_side - 1}};
                for_each_row(rows & owned, [&](int row, int slice) { find_in_row(row, slice, cluster_points); });
                for (std::vector<Point>& points : cluster_points) add_cluster(points);
            }
    }

    /// Adds the points of one row to the lists of their clusters. An edge is crossed where the bits at its ends differ.
    void find_in_row(int y, int z, std::vector<std::vector<Point>>& cluster_points) {
        const Word *here = inside_.bits(y, z), *beside = inside_.bits(y + 1, z), *above = inside_.bits(y, z + 1);
        for (int word = 0, words = inside_.words(); word < words; ++word) {
            const std::array others{next_bits(here, word, words), beside[word], above[word]};
            const Word owned = low_bits(owned_.size().x - word * word_bits);
            for (int axis = 0; axis < 3; ++axis) {
                if (bordered_[axis] == 0) continue;
                for_each_bit((here[word] ^ others[std::size_t(axis)]) & owned, [&](int bit) {
                    const int x = word * word_bits + bit;
                    cluster_points[std::size_t(x / cluster_side)].push_back(
                        point_on_edge({owned_.min.x + x, y, z}, axis));
                });
            }
        }
    }

    /// Returns the point on the edge from a voxel to the next along an axis. It is interpolated between the distances
    /// of an sdf, and else lies in the middle.
    Point point_on_edge(Index3 from, int axis) {
        Index3 to = from;
        ++to[axis];
        found_.voxels = found_.voxels | Box{from, to};
        double share = 0.5;
        if (distances_ && distances_->box().contains(Box{from, to})) {
            const auto at = [&](Index3 voxel) {
                return double(distances_->row<float>(voxel.y, voxel.z)[std::size_t(voxel.x - distances_->box().min.x)]);
            };
            if (std::isnormal(at(from) - at(to))) share = at(from) / (at(from) - at(to));
        }
        const Affine steps{frame_.axes, {}};
        return to_point(steps.to_world(to_vec3(from - brick_.box.min)) + frame_.axes[std::size_t(axis)] * share);
    }

    /// Makes a cluster of the points, if there are any, and empties their list.
    void add_cluster(std::vector<Point>& points) {
        if (points.empty()) return;
        const Vec3 origin = frame_.to_world(to_vec3(brick_.box.min));
        const auto placed = [&](Point point) { return origin + Vec3{point.x, point.y, point.z}; };
        const auto begin = std::uint32_t(found_.points.size());
        SurfacePoints::Cluster cluster{{},
                                       placed(points[points.size() / 2]),
                                       std::uint32_t(brick_.index),
                                       begin,
                                       begin + std::uint32_t(points.size())};
        for (const Point point : points) cluster.extent.add(placed(point));
        found_.clusters.push_back(cluster);
        found_.points.insert(found_.points.end(), points.begin(), points.end());
        points.clear();
    }

    Brick brick_;
    Box bounds_;
    Kind kind_;
    Index3 bordered_;
    Affine frame_;
    SparseBlock samples_;
    /// These three belong to the box that is being searched.
    Box owned_;
    Block inside_;
    std::optional<Block> distances_;
    BrickPoints found_;
};

BrickPoints points_in(const Volume& volume, const Brick& brick, const Affine& frame) {
    if (!brick.tile) return Finder(volume, brick, frame).found();
    const double value = volume.uniform(brick.box).value();
    return {{}, {}, {}, std::isnan(value) ? ValueRange{} : ValueRange{value, value}};
}

} // namespace

SurfacePoints::SurfacePoints(const Volume& volume, const Affine& target)
    : frame_(frame_of(target)), own_frame_(in_frame_of(target, volume.lattice().map)), own_bounds_(volume.bounds()),
      plan_(plan_for(volume)),
      brick_points_(plan_.size(), [volume, plan = plan_, frame = own_frame_](std::size_t index) {
          return points_in(volume, plan[index], frame);
      }) {
    std::vector<BoxTree::Item> crossed;
    reduce_bricks(
        plan_,
        [&](const Brick& brick) {
            const auto found = brick_points_[brick.index];
            return BrickPoints{{}, found->clusters, found->voxels, found->values};
        },
        [&](BrickPoints outline) {
            if (!outline.clusters.empty()) crossed.push_back({outline.voxels, clusters_.size()});
            clusters_.push_back(std::move(outline.clusters));
            voxels_ = voxels_ | outline.voxels;
            values_.add(outline.values);
        });
    crossed_ = BoxTree(std::move(crossed));
}

Extent SurfacePoints::extent_of(const Box& box) const {
    const Vec3 half = to_vec3(box.max - box.min) / 2, centre = frame_.to_world(to_vec3(box.min) + half);
    Vec3 reach;
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3 step = frame_.axes[std::size_t(axis)];
        reach += highest(step, -step) * half[axis];
    }
    return {centre - reach, centre + reach};
}

Vec3 SurfacePoints::voxels_along(double distance) const { return voxels_spanned(frame_, distance); }

Box SurfacePoints::voxels() const {
    if (own_frame_ == frame_ || voxels_.empty()) return voxels_;
    const auto [low, high] = indices_in(frame_, own_frame_, voxels_);
    const Vec3 first{std::floor(low.x), std::floor(low.y), std::floor(low.z)};
    const Vec3 last{std::ceil(high.x), std::ceil(high.y), std::ceil(high.z)};
    return checked_bounds(last - first + Vec3::all(1), first);
}

Box SurfacePoints::own_voxels_near(const Box& box, double reach) const {
    const Extent indices =
        own_frame_ == frame_ ? Extent{to_vec3(box.min), to_vec3(box.max)} : indices_in(own_frame_, frame_, box);
    const Vec3 margin = voxels_spanned(own_frame_, reach) + Vec3::all(2);
    const Box room = own_bounds_.grown(1);
    const auto within_room = [&](Vec3 place) {
        place = lowest(highest(place, to_vec3(room.min)), to_vec3(room.max));
        return Index3{int(place.x), int(place.y), int(place.z)};
    };
    return {within_room(indices.min - margin), within_room(indices.max + margin)};
}

bool SurfacePoints::all_near(const Box& box, double reach, const std::function<bool(const Cluster&)>& test) const {
    const Extent extent = extent_of(box);
    return crossed_.all_overlapping(own_voxels_near(box, reach), [&](const BoxTree::Item& brick) {
        return std::ranges::all_of(clusters_[brick.number], [&](const Cluster& cluster) {
            return distance_between(cluster.extent, extent) > reach || test(cluster);
        });
    });
}

void SurfacePoints::append(const Cluster& cluster, Vec3 origin, std::vector<Point>& points) const {
    const auto found = brick_points_[cluster.brick];
    const Vec3 shift = own_frame_.to_world(to_vec3(plan_[cluster.brick].box.min)) - origin;
    for (std::size_t index = cluster.begin; index < cluster.end; ++index)
        points.push_back(found->points[index] + to_point(shift));
}

} // namespace voxflow::plugins::volume
