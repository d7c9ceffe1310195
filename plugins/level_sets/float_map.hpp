#pragma once

#include <voxflow/volume/bricks.hpp>

namespace voxflow::plugins::level_sets {

/// Returns a volume of float32 that has `function(sample)` for each sample. A sparse volume stays sparse.
template <class Function>
Volume map_to_floats(const Volume& volume, Kind kind, double background, Function function) {
    const MapOptions options{.kind = kind, .background = background, .position_independent = true};
    return map_bricks({volume}, options, [function](const Box& box, std::span<const Block> in) {
        const Block samples = in[0].converted(SampleType::float64);
        Block result(box, SampleType::float32);
        for_each_row(box, [&](int y, int z) {
            std::ranges::transform(samples.row<double>(y, z), result.writable_row<float>(y, z).begin(), function);
        });
        return result;
    });
}

} // namespace voxflow::plugins::level_sets
