#include "flood_fill/components.hpp"
#include "flood_fill/flood_fill.hpp"
#include "support/support.hpp"

#include <voxflow/volume/masks.hpp>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <set>

namespace voxflow::test {
namespace {

using namespace plugins::flood_fill;

/// The on voxels of each component, found one neighbour at a time. Largest first, then by first voxel.
std::vector<std::vector<Index3>> slow_components(const Block& mask, Connectivity connectivity) {
    Block left = mask.reframed(mask.box().grown(1)).dense();
    std::vector<std::vector<Index3>> parts;
    for_each_voxel(mask.box(), [&](Index3 start) {
        if (left.at(start) == 0) return;
        auto& part = parts.emplace_back(1, start);
        left.fill({start, start}, 0);
        for (std::size_t next = 0; next < part.size(); ++next)
            for_each_voxel(Box{{}, {}}.grown(1), [&](Index3 step) {
                const Index3 near = part[next] + step;
                if (std::abs(step.x) + std::abs(step.y) + std::abs(step.z) > reach_of(connectivity) ||
                    left.at(near) == 0)
                    return;
                left.fill({near, near}, 0);
                part.push_back(near);
            });
    });
    std::ranges::stable_sort(parts, std::greater{}, [](const auto& part) { return part.size(); });
    return parts;
}

Block drawn(const Box& box, SampleType type, const std::vector<std::vector<Index3>>& parts,
            const std::function<double(std::size_t)>& value) {
    Block block = Block::filled(box, type, 0).dense();
    for (std::size_t index = 0; index < parts.size(); ++index)
        if (const double own = value(index); own != 0)
            for (const Index3 voxel : parts[index]) block.fill({voxel, voxel}, own);
    return block;
}

bool touches(const std::vector<Index3>& part, const Box& bounds, Sides sides) {
    return std::ranges::any_of(part, [&](Index3 voxel) {
        for (int axis = 0; axis < 3; ++axis)
            for (const bool high : {false, true})
                if (bounds.size()[axis] > 1 && (sides & side(axis, high)) != 0 &&
                    voxel[axis] == (high ? bounds.max : bounds.min)[axis])
                    return true;
        return false;
    });
}

double cell(const Columns& columns, const std::string& name, std::size_t row) {
    const auto& values = std::ranges::find(columns, name, &Column::name)->values;
    return values.index() == 0 ? double(std::get<0>(values)[row]) : std::get<1>(values)[row];
}

/// Calls `test` with random masks, cut into random bricks and tiles, on several numbers of threads.
void on_random_masks(const std::function<void(Random&, const Block&, const Volume&, Connectivity)>& test) {
    on_each_simd_path([&] {
        Random random(1);
        for (int round = 0; round < 90; ++round) {
            INFO("round ", round);
            const Block mask = random_mask(random, random_box(random, {200, 11, 11}),
                                           std::array{0.0, 0.07, 0.15, 0.35, 0.7, 0.9, 1.0}[round % 7]);
            const Index3 shape =
                round % 5 == 0 ? Index3::all(256) : random_box(random, {round % 4 == 0 ? 9 : 140, 6, 6}).size();
            const int threads = std::array{1, 2, 5, 16}[round / 3 % 4];
            const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
            tbb::task_arena(threads).execute([&] {
                test(random, mask, volume_of(mask, shape, round % 2 == 0),
                     std::array{Connectivity::faces, Connectivity::edges, Connectivity::corners}[round % 3]);
            });
        }
    });
}

TEST_CASE("components agree with a breadth-first search") {
    on_random_masks([](Random& random, const Block& mask, const Volume& volume, Connectivity connectivity) {
        ComponentOptions options{connectivity, between(random, 1, 3)};
        if (random.uniform() < 0.3) options.keep_largest = between(random, 0, 9);
        auto parts = slow_components(mask, connectivity);
        std::erase_if(parts, [&](const auto& part) { return std::ssize(part) < options.min_voxels; });
        parts.resize(std::min<std::size_t>(parts.size(), options.keep_largest.value_or(INT64_MAX)));

        const Components found(volume, options);
        REQUIRE(found.count() == parts.size());
        const Block labels =
            drawn(mask.box(), SampleType::uint32, parts, [](std::size_t index) { return double(index + 1); });
        const Box window = random_box(random, {100, 9, 9});
        CHECK(same_samples(found.labels().read(mask.box()), labels));
        CHECK(same_samples(found.mask().read(window), nonzero(labels).reframed(window)));

        const Columns table = found.table().whole();
        for (std::size_t row = 0; row < parts.size(); row += 1 + row / 4) {
            Box box;
            Vec3 sum;
            for (const Index3 voxel : parts[row]) box = box | Box{voxel, voxel}, sum += to_vec3(voxel);
            CHECK(cell(table, "voxels", row) == parts[row].size());
            CHECK(cell(table, "touches_border", row) == (touches(parts[row], mask.box(), 63) ? 1 : 0));
            for (int axis = 0; axis < 3; ++axis) {
                const std::string name(1, "xyz"[axis]);
                CHECK(cell(table, "center_" + name, row) == Approx(sum[axis] / double(parts[row].size())));
                CHECK((cell(table, "min_" + name, row) == box.min[axis] &&
                       cell(table, "max_" + name, row) == box.max[axis]));
            }
        }
    });
}

TEST_CASE("floods and holes agree with a breadth-first search") {
    on_random_masks([](Random& random, const Block& mask, const Volume& volume, Connectivity connectivity) {
        const Box bounds = mask.box();
        const auto parts = slow_components(inverted(mask), connectivity);
        const FilledHoles found = fill_holes(volume, connectivity);
        const Block open =
            drawn(bounds, SampleType::bit, parts, [&](std::size_t index) { return touches(parts[index], bounds, 63); });
        CHECK(same_samples(found.filled.read(bounds), inverted(open)));
        CHECK(same_samples(found.holes.read(bounds), drawn(bounds, SampleType::bit, parts, [&](std::size_t index) {
                               return open.at(parts[index][0]) == 0;
                           })));
        if (parts.empty()) return;

        const std::size_t seeded = random.bits() % parts.size();
        const FloodOptions options{.seeds = {parts[seeded].back()},
                                   .sides = Sides(random.bits() & random.bits() & 63),
                                   .connectivity = connectivity};
        CHECK(same_samples(flood_fill(volume, options).read(bounds),
                           drawn(bounds, SampleType::bit, parts, [&](std::size_t index) {
                               return index == seeded || touches(parts[index], bounds, options.sides);
                           })));
    });
}

TEST_CASE("seeds in world units, and useless ones") {
    const Block wall = block_of(Box::of_size({5, 1, 1}), SampleType::bit, [](Index3 at) { return at.x == 1; });
    const Volume volume = Volume::resident(wall, Kind::mask, Affine::scaled({-2, 1, 1}, {10, 0, 0}));
    CHECK(count_on(flood_fill(volume, {.points = {{6.9, 0.4, 0}}}).read(wall.box())) == 3);
    check_words(error_of([&] { flood_fill(volume, {.points = {{8, 0, 0}}}); }), {"seed", "[1, 0, 0] is on"});
    check_words(error_of([&] { flood_fill(volume, {.points = {{1e300, 0, 0}}}); }), {"seed", "outside"});
}

TEST_CASE("10^18 voxels of tiles are counted exactly") {
    const Box bounds = Box::of_size(Index3::all(1 << 20)), speck = Box::of_size({3, 3, 3}, {700001, 900001, 800001});
    const Volume volume = boxes_in(bounds, {Box::of_size(Index3::all(1 << 19)), speck});
    const Components air(flood_fill(volume, {.sides = side(2, true)}), {});
    REQUIRE(air.count() == 1);
    CHECK(std::get<Column::Integers>(air.table().whole()[1].values)[0] == 7 * (std::int64_t{1} << 57) - 27);
    CHECK(Components(fill_holes(volume).filled, {}).count() == 2);
}

} // namespace
} // namespace voxflow::test
