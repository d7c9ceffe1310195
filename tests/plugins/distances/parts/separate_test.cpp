#include "distances/parts/separate.hpp"
#include "distances/squared_distances.hpp"
#include "plugins/distances/parts/slow_flood.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

namespace voxflow::test {
namespace {

using plugins::distances::parts::separate;

/// Walks from a voxel through all that is at most `depth` lower, and looks for a greater one.
bool is_marked_peak(Index3 peak, const Numbers& distances, double depth) {
    const Box& box = distances.box;
    std::set<std::int64_t> seen{position_in(box, peak)};
    std::vector<Index3> reached{peak};
    for (std::size_t next = 0; next < reached.size(); ++next) {
        const Index3 voxel = reached[next];
        if (distances[voxel] > distances[peak] ||
            (distances[voxel] == distances[peak] && position_in(box, voxel) < position_in(box, peak)))
            return false;
        for_each_neighbour(voxel, box, [&](Index3 near) {
            const bool is_high = distances[near] > 0 && distances[peak] - distances[near] <= depth + 1e-9;
            if (is_high && seen.insert(position_in(box, near)).second) reached.push_back(near);
        });
    }
    return true;
}

Numbers slow_parts(const Volume& mask, double depth) {
    const Box& box = mask.bounds();
    const auto squared = plugins::distances::squared_distances(mask);
    Numbers distances(squared.volume.read(box));
    for (double& distance : distances.values) distance = squared.metric.length(std::uint64_t(distance));
    const auto marker_at = [&](Index3 voxel) {
        return distances[voxel] > 0 && is_marked_peak(voxel, distances, depth) ? double(position_in(box, voxel) + 1)
                                                                               : 0;
    };
    const auto height_at = [&](Index3 voxel) {
        return distances[voxel] > 0 ? -distances[voxel] : std::numeric_limits<double>::quiet_NaN();
    };
    Numbers labels = slow_flood({box, height_at}, {box, marker_at});

    std::map<double, int> sizes;
    std::vector<double> order;
    for (const double label : labels.values)
        if (label != 0 && ++sizes[label] == 1) order.push_back(label);
    std::ranges::stable_sort(order, std::greater{}, [&](double label) { return sizes[label]; });
    std::map<double, double> numbers;
    for (std::size_t row = 0; row < order.size(); ++row) numbers[order[row]] = double(row + 1);
    for (double& label : labels.values) label = numbers[label];
    return labels;
}

double cell_of_part(const Columns& columns, const std::string& name, std::size_t row) {
    const auto& values = std::ranges::find(columns, name, &Column::name)->values;
    return values.index() == 0 ? double(std::get<0>(values)[row]) : std::get<1>(values)[row];
}

TEST_CASE("parts agree with a search from each peak and a flood from one queue") {
    Random random(2);
    for (int round = 0; round < 120; ++round) {
        INFO("round ", round);
        const Box box = box_of_round(random, round);
        const Numbers hills = rolling_hills(random, box);
        const double level = random.uniform() * 0.7 - 0.5;
        const Block bits = round % 7 == 0
                               ? random_mask(random, box, 0.3 + 0.65 * random.uniform())
                               : block_of(box, SampleType::bit, [&](Index3 voxel) { return hills[voxel] > level; });
        const Vec3 spacing =
            std::array<Vec3, 3>{{{1, 1, 1}, {0.5, -0.75, 2}, {0.1, 0.1, 0.3}}}[std::size_t(between(random, 0, 2))];
        const double depth = std::abs(spacing.x) * std::array{0.0, 0.4, 1.0, 2.0, 1e9}[std::size_t(round % 5)];
        const Volume mask = volume_of(bits, {32, 8, 8}, round % 2 == 0, Affine::scaled(spacing));

        const auto found = separate(mask, {round % 5 == 2 ? std::nullopt : std::optional(depth)});
        const Numbers expected = slow_parts(mask, depth);
        CHECK(Numbers(found.labels.read(box)).values == expected.values);
        REQUIRE(found.table.row_count() == std::size_t(std::ranges::max(expected.values)));

        const Columns table = found.table.whole();
        for (std::size_t row = 0; row < found.table.row_count(); row += 1 + 4 * row) {
            double voxels = 0, sum_of_x = 0;
            Box held;
            for_each_voxel(box, [&](Index3 voxel) {
                if (expected[voxel] != double(row + 1)) return;
                ++voxels;
                sum_of_x += voxel.x * spacing.x;
                held = held | Box{voxel, voxel};
            });
            CHECK(cell_of_part(table, "voxels", row) == voxels);
            CHECK(cell_of_part(table, "center_x", row) == Approx(sum_of_x / voxels));
            CHECK(cell_of_part(table, "min_y", row) == held.min.y);
            CHECK(cell_of_part(table, "max_z", row) == held.max.z);
        }
    }
}

TEST_CASE("a dumbbell is parted in the middle of its rod") {
    const Box box{{-160, -9, -9}, {159, 9, 9}};
    const Block bits = block_of(box, SampleType::bit, [](Index3 voxel) {
        const Vec3 folded{std::abs(voxel.x + 0.5) - 150, double(voxel.y), double(voxel.z)};
        return length(folded) < 8 || (folded.x < 0 && std::hypot(folded.y, folded.z) < 3);
    });
    const Block labels = separate(Volume::resident(bits, Kind::mask)).labels.read(box);
    CHECK(same_samples(labels, block_of(box, SampleType::uint32,
                                        [&](Index3 voxel) { return bits.at(voxel) * (voxel.x < 0 ? 1 : 2); })));
}

TEST_CASE("a mask that is all off has no part, and one that is all on has one") {
    for (const Box box : {Box{{3, 3, 3}, {3, 3, 3}}, Box{{-5, -5, -5}, {70, 5, 5}}})
        for (const int on : {0, 1}) {
            const auto found = separate(Volume::resident(Block::filled(box, SampleType::bit, on), Kind::mask));
            REQUIRE(found.table.row_count() == std::size_t(on));
            CHECK(same_samples(found.labels.read(box), Block::filled(box, SampleType::uint32, on)));
            if (on == 1) CHECK(cell_of_part(found.table.whole(), "voxels", 0) == double(box.count()));
        }
}

TEST_CASE("grains that are far apart cost what they hold") {
    const Box small{{5, 5, 5}, {9, 9, 9}}, large{Index3::all(999'000), Index3::all(999'020)};
    const auto found = separate(boxes_in(Box::of_size(Index3::all(1'000'000)), {small, large}));
    CHECK(found.table.row_count() == 2);
    CHECK(same_samples(found.labels.read(small), Block::filled(small, SampleType::uint32, 2)));
    CHECK(found.labels.uniform({Index3::all(1000), Index3::all(900'000)}) == 0);
}

} // namespace
} // namespace voxflow::test
