#include "scans/denoise.hpp"

#include "scans/patch_means.hpp"

#include <voxflow/volume/bricks.hpp>

namespace voxflow::plugins::scans {

Volume denoise(const Volume& volume, const DenoiseOptions& options) {
    PatchMeans means{.noise = options.noise, .strength = options.strength};
    for (int axis = 0; axis < 3; ++axis) {
        if (volume.bounds().size()[axis] <= 1 || options.noise == 0) continue;
        means.patch[axis] = options.patch_voxels;
        means.search[axis] = options.search_voxels;
    }
    const MapOptions result{.type = volume.type() == SampleType::float64 ? volume.type() : SampleType::float32,
                            .halo = {means.patch + means.search, EdgeRule::repeat},
                            .background = volume.background(),
                            .position_independent = true};
    return map_bricks({volume}, result, [means, type = result.type](const Box& box, std::span<const Block> in) {
        if (in[0].uniform() || means.search == Index3{}) return in[0].reframed(box).converted(type);
        return patch_means(in[0], box, means);
    });
}

} // namespace voxflow::plugins::scans
