#pragma once

#include <voxflow/volume/lattice.hpp>

#include <type_traits>

namespace voxflow::plugins::images {

/// Turns a colour into grey with the weights of ITK. They sum to one, so equal channels keep their value.
template <class T>
T grey_of(T red, T green, T blue) {
    if (red == green && green == blue) return red;
    const double grey = (2125 * double(red) + 7154 * double(green) + 721 * double(blue)) / 10000;
    if constexpr (std::is_floating_point_v<T>) return T(grey);
    else return T(std::clamp(std::round(grey), -0x1p63, std::nextafter(double(std::numeric_limits<T>::max()) + 1, 0)));
}

inline Vec3 spacing_of(const Affine& map) { return {length(map.axes[0]), length(map.axes[1]), length(map.axes[2])}; }

/// Returns whether the axes point along x, y and z, which is all that an image file can express.
inline bool is_upright(const Affine& map) {
    const Affine upright = Affine::scaled(spacing_of(map));
    for (std::size_t axis = 0; axis < 3; ++axis)
        if (length(map.axes[axis] - upright.axes[axis]) > 1e-7 * length(map.axes[axis])) return false;
    return true;
}

} // namespace voxflow::plugins::images
