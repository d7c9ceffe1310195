#pragma once

#include <voxflow/core/vector.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace voxflow::plugins::preview {

/// A colour is 0xRRGGBB, with the values that are sent to a screen.
using Color = std::uint32_t;

/// These values lie at the two ends of a ramp of colours.
struct ValueRange {
    double low = 0, high = 0;

    /// Returns 0 for `low`, 1 for `high`, and a half for any number if those are equal.
    double share_of(double value) const {
        return low < high || std::isnan(value) ? (value / 2 - low / 2) / (high / 2 - low / 2) : 0.5;
    }
};

/// Returns the range that the parameter "window" gives, if any. Throws unless that is two rising numbers.
std::optional<ValueRange> window_from(const std::optional<std::vector<double>>& ends);

/// This colour stands for a value that is not a number.
constexpr Color no_number = 0xe040c0;

/// Returns red, green and blue, each from 0 to 1.
inline Vec3 channels_of(Color color) {
    return Vec3{double(color >> 16 & 255), double(color >> 8 & 255), double(color & 255)} / 255;
}
/// Returns the nearest colour. Each channel is clamped to the range from 0 to 1, and NaN counts as 0.
inline Color color_of(Vec3 channels) {
    const auto byte = [](double value) { return value > 0 ? Color(std::min(value, 1.0) * 510 + 1) / 2 : 0; };
    return byte(channels.x) << 16 | byte(channels.y) << 8 | byte(channels.z);
}

inline Vec3 mixed(Vec3 from, Vec3 to, double share) { return from + (to - from) * share; }

/// Returns one of a series of colours for things that differ in kind. The first ones are the furthest apart.
Color distinct_color(std::uint64_t index);
/// After so many labels, their colours repeat.
constexpr int label_color_count = 1000;
/// Returns the distinct colour of a label. Label 1 has the first.
Color label_color(double label);
/// A ramp runs evenly through these colours.
using Ramp = std::array<Color, 5>;
/// This one grows ever lighter, from deep blue through red to yellow.
constexpr Ramp rising_ramp{0x34509c, 0x8a5cb8, 0xe8607c, 0xfa9c48, 0xfae27a};
/// This one is for values on both sides of 0. It runs from blue through white to red.
constexpr Ramp signed_ramp{0x1752c7, 0x82a0da, 0xededed, 0xe28585, 0xd61c1c};
/// Returns the colour at a share from 0 to 1 of a ramp.
Color ramp_color(double share, const Ramp& ramp = rising_ramp);
/// Returns the channels of the paper behind every picture, where `share` is 0 at the top and 1 at the bottom.
Vec3 backdrop(double share);

} // namespace voxflow::plugins::preview
