#pragma once

#include <cmath>
#include <limits>

namespace voxflow::plugins::volume {

/// Returns a sample in a form that every processor orders alike: NaN becomes infinity, and adding zero turns -0 into 0.
template <class T>
T orderable(T sample) {
    if constexpr (std::is_floating_point_v<T>)
        return std::isnan(sample) ? std::numeric_limits<T>::infinity() : sample + 0;
    else return sample;
}

} // namespace voxflow::plugins::volume
