#pragma once

#include <cmath>

/// A mesh's colours are sRGB, as those of pictures are, but glTF's are proportional to light. These functions convert a
/// red, green or blue component by IEC 61966-2-1. Both keep 0 and 1 exactly. Alpha needs no conversion.
namespace voxflow::plugins::io {

inline double linear_from_srgb(double value) {
    return value <= 0.04045 ? value / 12.92 : std::pow(1 + (value - 1) / 1.055, 2.4);
}

inline double srgb_from_linear(double value) {
    return value <= 0.0031308 ? value * 12.92 : 1 + 1.055 * (std::pow(value, 1 / 2.4) - 1);
}

} // namespace voxflow::plugins::io
