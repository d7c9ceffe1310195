#include "shapes/noise.hpp"

#include "shapes/perlin.hpp"

#include <cstring>
#include <vector>

namespace voxflow::plugins::shapes {

Volume noise(const NoiseOptions& options) {
    std::vector<PerlinLayer> layers;
    // The amplitudes 1, 1/2, 1/4 and so on are divided by their sum.
    const double total = 2 - std::ldexp(2.0, -options.octaves);
    for (int octave = 0; octave < options.octaves; ++octave)
        layers.push_back(PerlinLayer::of(options.seed, octave, std::ldexp(1 / options.period, octave),
                                         float(std::ldexp(1 / total, -octave))));
    const Lattice lattice{checked_bounds(to_vec3(options.size), to_vec3(options.start)),
                          Affine::scaled(options.voxel_size)};
    const auto make = [layers](const Box& box) {
        Block block(box, SampleType::float32);
        std::memset(block.writable_bytes().data(), 0, block.bytes().size());
        for (const PerlinLayer& layer : layers) add_noise(layer, block);
        return block;
    };
    return Volume::recipe(lattice, Kind::scalar, SampleType::float32, make, {.margin = {}});
}

} // namespace voxflow::plugins::shapes
