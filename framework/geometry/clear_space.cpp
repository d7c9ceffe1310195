#include "geometry/clear_space.hpp"

#include <voxflow/volume/box.hpp>

namespace voxflow::detail {

ClearSpace::ClearSpace(const Triangles& triangles)
    : cells_across_(std::clamp(int(std::sqrt(double(triangles.size()))), 16, 128)), low_(triangles.extent().min) {
    const Vec3 size = triangles.extent().max - low_;
    if (!(std::min({size.x, size.y, size.z}) > 1e-100)) return;
    scale_ = {cells_across_ / size.x, cells_across_ / size.y, word_bits / size.z};
    std::vector<Column> columns(std::size_t(cells_across_ * cells_across_));
    // Large triangles take long to mark and leave little clear space, so the cells are given up past this much work.
    std::int64_t budget = 64 * std::int64_t(triangles.size()) + 100000;
    for (std::size_t triangle = 0; triangle < triangles.size(); ++triangle) {
        const auto [a, b, c] = triangles[triangle];
        const Box cells{cell_of(lowest(a, lowest(b, c))), cell_of(highest(a, highest(b, c)))};
        budget -= std::int64_t{cells.size().x} * cells.size().y;
        if (budget < 0) return;
        const Word heights = low_bits(cells.max.z + 1) & ~low_bits(cells.min.z);
        for (int y = cells.min.y; y <= cells.max.y; ++y)
            for (int x = cells.min.x; x <= cells.max.x; ++x)
                columns[std::size_t(y * cells_across_ + x)].touched |= heights;
    }
    columns_ = std::move(columns);
}

} // namespace voxflow::detail
