#include "distances/parts/voronoi.hpp"

#include "distances/parts/point_tree.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/volume/leaves.hpp>
#include <voxflow/volume/masks.hpp>

#include <algorithm>
#include <array>

namespace voxflow::plugins::distances::parts {
namespace {

/// A point is dropped only if it loses by more than this share of the numbers involved, which is far beyond rounding.
/// So a voxel gets the same number in whichever box it is made.
constexpr double safety = 1e-12;

bool has_on_voxel(const Block& mask, const Box& box) {
    const int begin = box.min.x - mask.box().min.x, end = begin + box.size().x;
    for (int z = box.min.z; z <= box.max.z; ++z)
        for (int y = box.min.y; y <= box.max.y; ++y)
            for (int word = begin / word_bits; word < words_for(end); ++word) {
                const Word wanted = low_bits(end - word * word_bits) & ~low_bits(begin - word * word_bits);
                if ((mask.bits(y, z)[word] & wanted) != 0) return true;
            }
    return false;
}

/// Holds the points in the world, and finds those that matter to a box of voxels.
class Cells {
public:
    using Points = std::vector<NumberedPoint>;

    Cells(const Affine& map, Points points) : map_(map), tree_(std::move(points)) {}

    /// Returns the points that may be nearest to some voxel of a box, by rising number.
    Points rivals_in(const Box& box) const {
        const Vec3 centre = centre_of(box);
        const double radius = tree_.distance_from(centre) + 2 * reach_of(box);
        Points rivals = narrowed(tree_.within(radius + safety * (radius + length(centre)), centre), box);
        std::ranges::sort(rivals, {}, &NumberedPoint::number);
        return rivals;
    }

    /// Numbers the voxels of a box. It may skip those that are off in the mask.
    void paint(const Box& box, const Points& rivals, const Block& mask, Block& labels) const {
        if (rivals.size() == 1) return labels.fill(box, rivals.front().number);
        if (box.count() <= (rivals.size() <= few_rivals ? std::int64_t{few_voxels} : very_few_voxels))
            return paint_each(box, rivals, labels);
        if (box.count() * std::ssize(rivals) > 1 << 20) check_cancelled();
        const auto span = [&](int axis) { return (box.size()[axis] - 1) * length(map_.axes[std::size_t(axis)]); };
        for (const Box& half : box.halves(std::max({2, 1, 0}, [&](int a, int b) { return span(a) < span(b); })))
            if (has_on_voxel(mask, half)) paint(half, narrowed(rivals, half), mask, labels);
    }

private:
    /// These say how small a box must be for its voxels to be looked at one by one.
    static constexpr std::size_t few_voxels = 128, few_rivals = 16;
    static constexpr std::int64_t very_few_voxels = 16;

    Vec3 centre_of(const Box& box) const { return map_.to_world((to_vec3(box.min) + to_vec3(box.max)) / 2); }
    /// Returns half of each edge of a box, between the centres of its outer voxels.
    std::array<Vec3, 3> half_edges_of(const Box& box) const {
        const Vec3 half = to_vec3(box.max - box.min) / 2;
        return {map_.axes[0] * half.x, map_.axes[1] * half.y, map_.axes[2] * half.z};
    }
    /// Returns how far the corners of a box are from its centre at most.
    double reach_of(const Box& box) const {
        const auto [x, y, z] = half_edges_of(box);
        return std::max({length(x + y + z), length(x + y - z), length(x - y + z), length(x - y - z)});
    }

    /// Leaves out each point that loses at all corners of a box to the one that is nearest to its centre.
    Points narrowed(const Points& points, const Box& box) const {
        const Vec3 centre = centre_of(box);
        const auto squared_distance = [&](const NumberedPoint& point) {
            return dot(point.position - centre, point.position - centre);
        };
        const NumberedPoint& best = *std::ranges::min_element(points, {}, squared_distance);
        const std::array<Vec3, 3> edges = half_edges_of(box);
        const double least = squared_distance(best);
        const double squared_size = dot(edges[0], edges[0]) + dot(edges[1], edges[1]) + dot(edges[2], edges[2]);
        const double squared_offset = dot(centre, centre) + dot(map_.origin, map_.origin);
        Points kept(points.size());
        std::size_t count = 0;
        for (const NumberedPoint& point : points) {
            const Vec3 apart = point.position - best.position;
            const double squared = squared_distance(point);
            const double gain =
                std::abs(dot(apart, edges[0])) + std::abs(dot(apart, edges[1])) + std::abs(dot(apart, edges[2]));
            const double lead = squared - least - 2 * gain, scale = squared + squared_size;
            kept[count] = point;
            count += lead > 0 && lead * lead > safety * safety * scale * (scale + squared_offset) ? 0 : 1;
        }
        kept.resize(count);
        return kept;
    }

    void paint_each(const Box& box, const Points& rivals, Block& labels) const {
        // The coordinates and the numbers are in arrays of doubles, so that the compiler makes SIMD of the inner loop.
        std::array<double, few_voxels> x, y, z, least, numbers;
        std::size_t count = 0;
        for_each_voxel(box, [&](Index3 voxel) {
            const Vec3 centre = map_.to_world(to_vec3(voxel));
            x[count] = centre.x;
            y[count] = centre.y;
            z[count] = centre.z;
            least[count] = std::numeric_limits<double>::infinity();
            numbers[count++] = rivals.front().number;
        });
        for (const NumberedPoint& point : rivals) {
            const Vec3 position = point.position;
            const double number = point.number;
            for (std::size_t index = 0; index < count; ++index) {
                const Vec3 gap = Vec3{x[index], y[index], z[index]} - position;
                const double squared = dot(gap, gap), before = least[index];
                numbers[index] += (number - numbers[index]) * (squared < before ? 1.0 : 0.0);
                least[index] = squared < before ? squared : before;
            }
        }
        const double* next = numbers.data();
        for_each_row(box, [&](int row, int slice) {
            const auto samples = labels.writable_row<std::uint32_t>(row, slice);
            for (std::uint32_t& label :
                 samples.subspan(std::size_t(box.min.x - labels.box().min.x), std::size_t(box.size().x)))
                label = std::uint32_t(*next++);
        });
    }

    Affine map_;
    PointTree tree_;
};

/// Returns the cubes for which the tree is asked. One has a few points, if those are spread evenly.
Tiling cubes_for(std::size_t points, const Box& bounds) {
    const double voxels_per_point = double(bounds.count()) / double(points);
    int side = 64;
    while (side > 8 && double((Box::of_size(Index3::all(side), bounds.min) & bounds).count()) > 32 * voxels_per_point)
        side /= 2;
    return {Index3::all(side)};
}

Block cells_of(const Cells& cells, const Tiling& cubes, const Block& mask) {
    const Box& box = mask.box();
    if (count_on(mask) == 0) return Block::filled(box, SampleType::uint32, 0);
    Block labels(box, SampleType::uint32);
    std::ranges::fill(labels.writable_bytes(), std::byte{0});
    for_each_voxel(cubes.cells_of(box), [&](Index3 cube) {
        const Box part = cubes.voxels_of(cube) & box;
        check_cancelled();
        if (has_on_voxel(mask, part)) cells.paint(part, cells.rivals_in(part), mask, labels);
    });
    for_each_row(box, [&](int y, int z) {
        const auto row = labels.writable_row<std::uint32_t>(y, z);
        const Word* bits = mask.bits(y, z);
        for (std::size_t x = 0; x < row.size(); ++x) row[x] *= std::uint32_t(bit_at(bits, int(x)));
    });
    return labels;
}

std::vector<NumberedPoint> numbered(std::span<const Vec3> points) {
    std::vector<NumberedPoint> result;
    result.reserve(points.size());
    for (const Vec3& point : points) {
        if (!std::isfinite(dot(point, point)))
            throw Error("point {} is at ({}, {}, {}), so it has no distance from a voxel; leave it out or move it",
                        result.size() + 1, point.x, point.y, point.z);
        result.push_back({point, std::uint32_t(result.size() + 1)});
    }
    return result;
}

} // namespace

Volume voronoi(const Volume& mask, std::span<const Vec3> points) {
    const Volume bits = as_mask(mask);
    const auto cells = std::make_shared<const Cells>(bits.lattice().map, numbered(points));
    const auto uniform = [=, none = points.empty()](const Box& box) -> std::optional<double> {
        const std::optional<double> on = none ? 0 : bits.uniform(box);
        if (on != 1) return on;
        const Cells::Points rivals = cells->rivals_in(box);
        return rivals.size() == 1 ? std::optional<double>(rivals.front().number) : std::nullopt;
    };
    const auto plain = [=, cubes = cubes_for(points.size(), bits.bounds())](const Box& box) {
        const std::optional<double> value = uniform(box);
        return value ? Block::filled(box, SampleType::uint32, *value) : cells_of(*cells, cubes, bits.read(box));
    };
    RecipeOptions options{.brick_shape = bits.brick_shape(), .margin = highest(bits.margin(), Index3::all(4))};
    if (bits.sparse() || points.empty()) options.uniform = uniform;
    if (!bits.has_leaves()) return Volume::recipe(bits.lattice(), Kind::labels, SampleType::uint32, plain, options);
    const auto leaves = [=](const Box& box) { return sparse_block_of(box, SampleType::uint32, {uniform, plain}); };
    return Volume::leaf_recipe(bits.lattice(), Kind::labels, SampleType::uint32, BothRecipes{leaves, plain}, options);
}

} // namespace voxflow::plugins::distances::parts
