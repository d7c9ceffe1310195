#include "volume/filters/threshold.hpp"

#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::volume {

Volume threshold(const Volume& volume, const ThresholdOptions& options) {
    return map_bricks(
        {volume}, {.kind = Kind::mask, .position_independent = true},
        [options](const Box&, std::span<const Block> in) { return within(in[0], options.min, options.max); });
}

} // namespace voxflow::plugins::volume
