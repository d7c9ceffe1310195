#pragma once

#include <voxflow/core/vector.hpp>

#include <cstdint>

namespace voxflow::plugins::preview {

/// As a screen shows it: 0xRRGGBB.
using Color = std::uint32_t;

/// What stands for a value that is not a number.
constexpr Color no_number = 0xe040c0;

/// Red, green and blue from 0 to 1.
inline Vec3 channels_of(Color color) {
    return Vec3{double(color >> 16 & 255), double(color >> 8 & 255), double(color & 255)} / 255;
}
/// Clamps, and takes NaN as 0.
inline Color color_of(Vec3 channels) {
    const auto byte = [](double value) { return value > 0 ? Color(std::min(value, 1.0) * 510 + 1) / 2 : 0; };
    return byte(channels.x) << 16 | byte(channels.y) << 8 | byte(channels.z);
}

inline Vec3 mixed(Vec3 from, Vec3 to, double share) { return from + (to - from) * share; }

/// Colours for things that differ in kind. The first ones are the furthest apart.
Color distinct_color(std::uint64_t index);
/// From deep blue at 0 through red to yellow at 1, ever lighter.
Color ramp_color(double share);
/// The paper behind every picture, from 0 at the top to 1 at the bottom.
Vec3 backdrop(double share);

} // namespace voxflow::plugins::preview
