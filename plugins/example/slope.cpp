// This is a local volume operator. It streams, runs on all threads and spreads over MPI with no code for any of that.
#include "operators.hpp"

using namespace voxflow;

/// Returns the length of the gradient at each voxel of the box, by central differences.
static Block slope_in(const Box& box, std::span<const Block> inputs) {
    // The halo makes the input one voxel larger than `box` all round.
    const Block in = inputs[0].converted(SampleType::float32);
    Block out(box, SampleType::float32);
    for_each_row(box, [&](int y, int z) {
        const auto row = in.row<float>(y, z);
        const auto front = in.row<float>(y - 1, z);
        const auto back = in.row<float>(y + 1, z);
        const auto under = in.row<float>(y, z - 1);
        const auto over = in.row<float>(y, z + 1);
        const auto result = out.writable_row<float>(y, z);
        // The input's rows start one voxel earlier than the result's.
        for (std::size_t x = 1; x <= result.size(); ++x) {
            const Vec3 difference{row[x + 1] - row[x - 1], back[x] - front[x], over[x] - under[x]};
            result[x - 1] = float(length(difference) / 2);
        }
    });
    return out;
}

void declare_slope(Operator& op) {
    op.help("Find edges: how much a volume changes from one voxel to the next.");
    auto volume = op.input<Volume>("volume", "any volume");
    auto result = op.output<Volume>("volume", "the length of the gradient, for each voxel");
    op.run([=](Context& context) {
        const MapOptions options{.halo = {1, EdgeRule::repeat}, .position_independent = true};
        context.set(result, map_bricks({context[volume]}, options, slope_in));
    });
}
