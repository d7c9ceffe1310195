#include "vdb/leaf_spreading.hpp"

#include "support/support.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("each voxel of a leaf gets the next stored value if it is active, and else one of two") {
    on_each_simd_path([] {
        Random random(5);
        for (int round = 0; round < 50; ++round) {
            plugins::vdb::LeafLayout layout{{}, {}, 7000, 8000};
            std::vector<std::uint32_t> packed, expected;
            for (std::size_t voxel = 0; voxel < 512; ++voxel) {
                const bool is_active = between(random, 0, 48) < round, is_chosen = between(random, 0, 1) == 1;
                layout.active[voxel / 64] |= Word{is_active} << voxel % 64;
                layout.chosen[voxel / 64] |= Word{is_chosen} << voxel % 64;
                if (is_active) packed.push_back(std::uint32_t(voxel));
                expected.push_back(is_active ? packed.back() : is_chosen ? layout.other : layout.usual);
            }
            packed.resize(packed.size() + 8);
            std::vector<std::uint32_t> values(512);
            plugins::vdb::spread_leaf(packed.data(), layout, values.data());
            CHECK(values == expected);
        }
    });
}

} // namespace
} // namespace voxflow::test
