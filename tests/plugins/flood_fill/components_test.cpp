#include "flood_fill/components.hpp"
#include "plugins/flood_fill/random_masks.hpp"

#include <voxflow/volume/masks.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::flood_fill;

double cell(const Columns& columns, const std::string& name, std::size_t row) {
    const auto& values = std::ranges::find(columns, name, &Column::name)->values;
    return values.index() == 0 ? double(std::get<0>(values)[row]) : std::get<1>(values)[row];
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
            for (const Index3 voxel : parts[row]) {
                box = box | Box{voxel, voxel};
                sum += to_vec3(voxel);
            }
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

} // namespace
} // namespace voxflow::test
