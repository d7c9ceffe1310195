#include "threshold.hpp"

#include <voxflow/bricks.hpp>
#include <voxflow/masks.hpp>

namespace voxflow::filters {

Volume threshold(const Volume& volume, const ThresholdOptions& options) {
    return map_bricks(
        {volume}, {.kind = Kind::mask, .position_independent = true},
        [options](const Box&, std::span<const Block> in) { return within(in[0], options.min, options.max); });
}

} // namespace voxflow::filters
