// A local volume operator. It streams, runs on all threads and spreads over MPI with no code for any of that.
#include "operators.hpp"

using namespace voxflow;

static Block slope_in(const Box& box, std::span<const Block> inputs) {
    const Block in = inputs[0].converted(SampleType::float32); // one voxel larger than `box` all round
    Block out(box, SampleType::float32);
    for_each_row(box, [&](int y, int z) {
        const auto row = in.row<float>(y, z), front = in.row<float>(y - 1, z), back = in.row<float>(y + 1, z);
        const auto under = in.row<float>(y, z - 1), over = in.row<float>(y, z + 1);
        const auto result = out.writable_row<float>(y, z);
        for (std::size_t x = 1; x <= result.size(); ++x)
            result[x - 1] = float(length({row[x + 1] - row[x - 1], back[x] - front[x], over[x] - under[x]}) / 2);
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
