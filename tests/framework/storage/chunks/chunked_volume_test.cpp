#include "core/running_node.hpp"
#include "core/threads.hpp"
#include "storage/run_storage.hpp"
#include "support/support.hpp"

#include <voxflow/storage/chunked_volume.hpp>
#include <voxflow/storage/dense_samples.hpp>
#include <voxflow/volume/bricks.hpp>

#include <numeric>

namespace voxflow::test {
namespace {

Block numbered_bytes(const Box& box) {
    Block block(box, SampleType::uint8);
    for_each_row(box, [&](int y, int z) {
        const std::span<std::uint8_t> row = block.writable_row<std::uint8_t>(y, z);
        std::iota(row.begin(), row.end(), std::uint8_t(box.min.x + 7 * y + 31 * z));
    });
    return block;
}

bool is_numbered(const Block& block) { return std::ranges::equal(block.bytes(), numbered_bytes(block.box()).bytes()); }

Volume counting_chunks(Index3 size, Index3 shape, std::atomic<int>& decoded) {
    return chunked_volume({{Box::of_size(size)}, SampleType::uint8, shape, [&decoded](const Box& chunk) {
                               ++decoded;
                               return std::optional(numbered_bytes(chunk));
                           }});
}

TEST_CASE("any box of a chunked volume has the chunks' samples, and missing parts are known to be uniform") {
    Random random(1);
    for (int round = 0; round < 30; ++round) {
        const Box bounds = Box::of_size({between(random, 1, 40), between(random, 1, 30), between(random, 1, 30)});
        const int most = round % 2 == 0 ? 2 : 12;
        const Tiling chunks{{between(random, 1, most), between(random, 1, most), between(random, 1, most)}};
        const auto has = [round](Index3 cell) {
            return (cell.x * 5 + cell.y * 73 + cell.z * 331 + round) % (2 + 40 * round) == 1;
        };
        const auto list = [&] {
            std::vector<Index3> cells;
            for_each_voxel(chunks.cells_of(bounds), [&](Index3 cell) {
                if (has(cell)) cells.insert(cells.begin(), cell);
            });
            return cells;
        };
        const auto decode = [&](const Box& chunk) {
            return has(chunks.cell_of(chunk.min)) ? std::optional(numbered_bytes(chunk)) : std::nullopt;
        };
        const Volume volume =
            chunked_volume({{bounds}, SampleType::uint8, chunks.shape, decode, 9, {chunks.shape, has, list}});
        const Block numbers = numbered_bytes(bounds);
        const Block expected = block_of(bounds, SampleType::uint8, [&](Index3 voxel) {
            return has(chunks.cell_of(voxel)) ? numbers.at(voxel) : 9;
        });
        CHECK(same_samples(volume.read(bounds), expected));
        for (int trial = 0; trial < 10; ++trial) {
            const Index3 first{between(random, -9, 20), between(random, -9, 15), between(random, -9, 15)};
            const Box box = Box::of_size(Index3::all(between(random, 1, 30)), first) & bounds;
            if (box.empty()) continue;
            bool is_missing = true;
            for_each_voxel(chunks.cells_of(box), [&](Index3 cell) { is_missing = is_missing && !has(cell); });
            CHECK(volume.uniform(box) == (is_missing ? std::optional(9.0) : std::nullopt));
            CHECK(same_samples(volume.read(box), expected.reframed(box)));
        }
    }
}

TEST_CASE("a pass decodes each chunk once, with a halo or across the chunks, in memory or by way of the disk") {
    const Index3 size{330, 300, 290};
    for (const Index3 shape : {Index3{96, 96, 96}, {50, 30, 16}, {330, 300, 1}, {200, 200, 200}})
        for (const std::int64_t pool : {std::int64_t{1} << 40, std::int64_t{8} << 20}) {
            INFO(fmt::format("{} x {} x {} within {}", shape.x, shape.y, shape.z, pool));
            const auto node = std::make_shared<core::RunningNode>();
            node->run = std::make_shared<core::RunEnvironment>();
            node->run->memory_limit = std::int64_t{1} << 40;
            node->run->make_room = [](std::int64_t) {};
            node->run->storage = std::make_shared<storage::RunStorage>(pool, 2);
            const auto count = int(Tiling{shape}.cells_of(Box::of_size(size)).count());
            std::atomic<int> decoded = 0, wrong = 0;
            const auto pass = [&](std::optional<Index3> brick_shape, int halo) {
                const Volume volume = counting_chunks(size, shape, decoded);
                const BrickPlan plan(volume.bounds(), brick_shape.value_or(volume.brick_shape()));
                const auto read = [&](std::size_t index) {
                    return is_numbered(volume.read(plan[index].box.grown(halo) & volume.bounds()));
                };
                in_order(plan.size(), read, [&](bool is_right) { wrong += is_right ? 0 : 1; });
                CHECK(decoded.exchange(0) == count);
            };
            core::run_in_arena(2, [&] {
                core::run_as(node, [&] {
                    pass(std::nullopt, 0);
                    pass(std::nullopt, 4);
                    pass(Index3{512, 128, 16}, 0);
                });
            });
            CHECK(wrong == 0);
            CHECK((node->run->storage->spilled_bytes > 0) == (pool < (1 << 30)));
        }
}

TEST_CASE("a corner of a huge store decodes only its own chunks") {
    std::atomic<int> decoded = 0;
    const Volume volume = counting_chunks(Index3::all(1'000'000), Index3::all(16), decoded);
    CHECK(is_numbered(volume.read(Box::of_size({20, 2, 2}, Index3::all(800'000)))));
    CHECK(decoded == 2);
}

TEST_CASE("chunk groups hold all samples from voxel zero on, and leave out the background") {
    const Box bounds = Box::of_size({300, 70, 65}, {-7, 3, -100});
    const Volume mask = boxes_in(bounds, {{{-7, 3, -100}, {0, 5, -99}}, {{290, 70, -40}, {292, 72, -36}}});
    const ChunkGroups groups(mask);
    Block all = Block::filled(Box::of_size(bounds.size()), SampleType::uint8, groups.fill()).dense();
    int count = 0;
    for (std::size_t index = 0; index < groups.size(); ++index)
        for (const Block& chunk : groups.make(index)) {
            CHECK(chunk.box().size() == groups.chunk_shape());
            all.paste(chunk);
            ++count;
        }
    CHECK(count == 3);
    CHECK(std::ranges::equal(all.bytes(), mask.read(bounds).converted(SampleType::uint8).bytes()));
    CHECK(ChunkGroups(boxes_in(Box::of_size(Index3::all(1'000'000)), {Box::of_size({2, 2, 2})})).size() == 1);
}

} // namespace
} // namespace voxflow::test
