#include "volume/formula_kernel.hpp"

#include "core/math_functions.hpp"
#include "volume/leaf_samples.hpp"

#include <voxflow/core/work.hpp>

namespace voxflow::volume {
namespace {

using core::RowCalculator;

/// Longer rows are cut, so that the rows of all steps stay in the processor's cache.
constexpr int longest_row = 512;

/// Scattered voxels are worked out so many at a time. The last batch of a box is padded, so this is not large.
constexpr std::size_t voxels_per_batch = 64;

void load_row(const Block& block, Index3 first, std::span<double> target) {
    const int begin = first.x - block.box().min.x;
    if (block.type() == SampleType::bit) {
        const Word* bits = block.bits(first.y, first.z);
        for (std::size_t at = 0; at < target.size(); ++at) target[at] = bit_at(bits, begin + int(at)) ? 1 : 0;
        return;
    }
    with_sample_type(block.type(), [&]<class T>(T) {
        std::copy_n(block.row<T>(first.y, first.z).begin() + begin, target.size(), target.begin());
    });
}

/// Sets x, y and z for scattered voxels. They get the same bits as `set_position` gives them.
void set_positions(RowCalculator& calculator, const Affine& map, std::span<const Index3> voxels) {
    const std::array rows{calculator.row(0), calculator.row(1), calculator.row(2)};
    for (std::size_t at = 0; at < voxels.size(); ++at) {
        const Vec3 start = map.to_world(to_vec3({0, voxels[at].y, voxels[at].z}));
        for (int axis = 0; axis < 3; ++axis) {
            const double step = map.axes[0][axis];
            if (const std::span<double> row = rows[std::size_t(axis)]; !row.empty())
                row[at] = step == 0 ? start[axis] : start[axis] + step * voxels[at].x;
        }
    }
}

/// Sets x, y and z for the row that starts at `first`. A coordinate that is the same in all rows of a portion is set
/// only for the first.
void set_position(RowCalculator& calculator, const Affine& map, Index3 first, bool is_first_row) {
    const Vec3 start = map.to_world(to_vec3({0, first.y, first.z}));
    for (int axis = 0; axis < 3; ++axis) {
        const double step = map.axes[0][axis];
        if (step == 0) calculator.set(std::size_t(axis), start[axis]);
        if (step == 0 || (!is_first_row && map.axes[1][axis] == 0 && map.axes[2][axis] == 0)) continue;
        int x = first.x;
        for (double& position : calculator.row(std::size_t(axis))) position = start[axis] + step * x++;
    }
}

} // namespace

bool FormulaKernel::moves_along(std::size_t axis) const {
    return (arithmetic.needed[0] && map.axes[axis].x != 0) || (arithmetic.needed[1] && map.axes[axis].y != 0) ||
           (arithmetic.needed[2] && map.axes[axis].z != 0);
}

void FormulaKernel::cut_off_at(double limit) {
    const auto cut = [limit](double value) { return std::min(std::max(value, -limit), limit); };
    arithmetic.steps.push_back({core::of_one(cut), {arithmetic.result}});
    arithmetic.needed.push_back(true);
    arithmetic.result = arithmetic.steps.size() - 1;
}

double FormulaKernel::result_for(std::span<const double> values) const {
    RowCalculator calculator(arithmetic, 1);
    for (std::size_t input = 0; input < variables.size(); ++input) calculator.set(variables[input], values[input]);
    return representable(type, calculator.result()[0]);
}

void FormulaKernel::fill(const Box& portion, std::span<const Block> inputs, Block& result) const {
    RowCalculator calculator(arithmetic, std::size_t(portion.size().x));
    for (int z = portion.min.z; z <= portion.max.z; ++z) {
        Block slice({{portion.min.x, portion.min.y, z}, {portion.max.x, portion.max.y, z}}, SampleType::float64);
        for (int y = portion.min.y; y <= portion.max.y; ++y) {
            const Index3 first{portion.min.x, y, z};
            check_cancelled();
            set_position(calculator, map, first, first == portion.min);
            for (std::size_t input = 0; input < inputs.size(); ++input)
                if (const auto value = inputs[input].uniform()) calculator.set(variables[input], *value);
                else load_row(inputs[input], first, calculator.row(variables[input]));
            const std::span<const double> values = calculator.result();
            std::copy(values.begin(), values.end(), slice.writable_row<double>(y, z).begin());
        }
        const Block stored = slice.converted(type);
        result.paste(stored);
        if (!inputs.empty() || moves_along(2)) continue;
        // Nothing changes along z, so all other slices are copies of this one.
        for (int copy = z + 1; copy <= portion.max.z; ++copy)
            result.paste(stored.moved_to({portion.min.x, portion.min.y, copy}));
        return;
    }
}

Block FormulaKernel::make(const Box& box, std::span<const Block> inputs) const {
    std::vector<double> values;
    for (const Block& input : inputs)
        if (const auto value = input.uniform()) values.push_back(*value);
    if (!uses_position() && values.size() == inputs.size()) return Block::filled(box, type, result_for(values));
    Block result(box, type);
    for (int x = box.min.x; x <= box.max.x; x += longest_row)
        fill(box & Box{{x, box.min.y, box.min.z}, {x + longest_row - 1, box.max.y, box.max.z}}, inputs, result);
    return result;
}

void FormulaKernel::overwrite(const Block& mask, std::span<const Block> inputs, Block& result) const {
    const Box box = mask.box();
    std::vector<Block> samples;
    for (const Block& input : inputs) samples.push_back(input.converted(SampleType::float64));
    RowCalculator calculator(arithmetic, voxels_per_batch);
    std::vector<Index3> batch;
    const auto work_out_batch = [&] {
        check_cancelled();
        if (uses_position()) set_positions(calculator, map, batch);
        for (std::size_t input = 0; input < samples.size(); ++input)
            std::ranges::transform(batch, calculator.row(variables[input]).begin(), [&](Index3 voxel) {
                return samples[input].row<double>(voxel.y, voxel.z)[std::size_t(voxel.x - box.min.x)];
            });
        const double* value = calculator.result().data();
        for (const Index3 voxel : batch)
            result.writable_row<double>(voxel.y, voxel.z)[std::size_t(voxel.x - box.min.x)] = *value++;
        batch.clear();
    };
    for_each_row(box, [&](int y, int z) {
        for (int word = 0; word < mask.words(); ++word)
            for_each_bit(mask.bits(y, z)[word], [&](int bit) {
                batch.push_back({box.min.x + word * word_bits + bit, y, z});
                if (batch.size() == voxels_per_batch) work_out_batch();
            });
    });
    if (!batch.empty()) work_out_batch();
}

} // namespace voxflow::volume
