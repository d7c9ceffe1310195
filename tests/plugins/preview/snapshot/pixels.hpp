#pragma once

#include "preview/snapshot/image.hpp"

#include <voxflow/mesh/mesh.hpp>

#include <map>

namespace voxflow::test {

using plugins::preview::Color;
using plugins::preview::Image;

constexpr plugins::preview::ImageSize thumbnail{80, 60};

/// Returns how much more red than green a colour has. The first input is green, and the second is red.
inline double redness(Color color) {
    return plugins::preview::channels_of(color).x - plugins::preview::channels_of(color).y;
}

/// Returns the box of the pixels that are neither backdrop nor shadow.
inline Extent covered_in(const Image& image) {
    Extent covered;
    for (int y = 0; y < image.size().height; ++y)
        for (int x = 0; x < image.size().width; ++x)
            if (std::abs(redness(image.at(x, y))) > 0.1) covered.add(Vec3{double(x), double(y), 0});
    return covered;
}

/// Counts the pixels of each colour.
inline std::map<Color, int> census_of(const Image& image) {
    std::map<Color, int> counts;
    for (int y = 0; y < image.size().height; ++y)
        for (int x = 0; x < image.size().width; ++x) ++counts[image.at(x, y)];
    return counts;
}

} // namespace voxflow::test
