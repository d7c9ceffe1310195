// This is an iterative volume operator. Its fields spill to disk and spread over MPI with no code for either.
#include "operators.hpp"

#include <voxflow/storage/field.hpp>

using namespace voxflow;

/// Gives each damaged voxel of a piece the mean of its neighbours, and returns how much they have changed in all.
static double relax(Block& block, const Block& damage) {
    if (damage.uniform() == 0.0) return 0;
    block = block.dense();
    double change = 0;
    for_each_row(damage.box(), [&](int y, int z) {
        // The halo makes the block one voxel larger than the piece all round.
        const auto row = block.writable_row<float>(y, z);
        const auto front = block.row<float>(y - 1, z), back = block.row<float>(y + 1, z);
        const auto under = block.row<float>(y, z - 1), over = block.row<float>(y, z + 1);
        for (std::size_t x = 1; x + 1 < row.size(); ++x) {
            if (!bit_at(damage.bits(y, z), int(x) - 1)) continue;
            const float mean = (row[x - 1] + row[x + 1] + front[x] + back[x] + under[x] + over[x]) / 6;
            change += std::abs(mean - row[x]);
            row[x] = mean;
        }
    });
    return change;
}

void declare_heal(Operator& op) {
    op.help("Fill the damaged voxels of a volume smoothly from those round them.");
    auto volume = op.input<Volume>("volume", "any volume");
    auto mask = op.input<Volume>("damage", "a mask on the same lattice");
    auto most = op.param<std::int64_t>("steps", "stop after so many, if it has not settled").above(0).or_default(1000);
    auto result = op.output<Volume>("volume", "the healed volume, as float32");
    op.fact("steps", "how many were made");
    op.run([=](Context& context) {
        const BrickPlan plan = plan_pieces(context[volume].bounds());
        const Field damage = Field::of(as_mask(context[mask]), plan, {.type = SampleType::bit});
        Field values = Field::of(context[volume], plan, {.halo = {1, EdgeRule::repeat}});
        std::int64_t steps = 0;
        for (double change = 1; change > 0.01 && steps < context[most]; ++steps)
            change = values.update([&](const Brick& piece, Block& block) { return relax(block, damage.piece(piece)); });
        context.fact("steps", steps);
        context.set(result, values.volume());
    });
}
