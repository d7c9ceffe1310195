#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/description.hpp>
#include <voxflow/volume/level_set.hpp>

#include <cmath>

namespace voxflow {
namespace {

/// Returns the greatest finite difference between a voxel of a box and the next along some axis, where the two are on
/// different sides of the surface.
double greatest_step_in(const Box& box, const Block& with_halo) {
    if (with_halo.uniform()) return 0;
    const Block samples = with_halo.converted(SampleType::float64);
    double greatest = 0;
    for_each_row(box, [&](int y, int z) {
        const auto row = samples.row<double>(y, z), behind = samples.row<double>(y + 1, z),
                   above = samples.row<double>(y, z + 1);
        for (std::size_t x = 1; x + 1 < row.size(); ++x)
            for (const double next : {row[x + 1], behind[x], above[x]})
                if ((row[x] < 0) != (next < 0) && std::isfinite(row[x] - next))
                    greatest = std::max(greatest, std::abs(row[x] - next));
    });
    return greatest;
}

} // namespace

Volume with_band(const Volume& volume) {
    if (!lacks_band(volume)) return volume;
    double step = 0;
    reduce_bricks(
        {volume}, Halo(1, EdgeRule::repeat),
        [](const Box& box, std::span<const Block> in) { return greatest_step_in(box, in[0]); },
        [&](double in_brick) { step = std::max(step, in_brick); });
    const auto& axes = volume.lattice().map.axes;
    const double voxel = std::max({length(axes[0]), length(axes[1]), length(axes[2])});
    const SampleType type = volume.type() == SampleType::float64 ? SampleType::float64 : SampleType::float32;
    const double wanted = 3 * (step > 2 * voxel ? step : voxel);
    const double band = type == SampleType::float64 ? wanted : float(wanted);
    const auto cut_off = [band](const Box& box, std::span<const Block> in) {
        Block result(box, SampleType::float64);
        result.paste(in[0].converted(SampleType::float64));
        for_each_row(box, [&](int y, int z) {
            for (double& value : result.writable_row<double>(y, z)) value = std::clamp(value, -band, band);
        });
        return result;
    };
    return inheriting(map_bricks({volume},
                                 {.kind = Kind::sdf, .type = type, .background = band, .position_independent = true},
                                 cut_off),
                      volume);
}

} // namespace voxflow
