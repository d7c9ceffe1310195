#pragma once

#include <cmath>
#include <cstdint>

namespace voxflow::plugins::measure {

/// Holds the mean of some values, and the sum of their squared differences from it. Unlike a plain sum of squares, that
/// stays accurate for values that are large beside their spread.
struct Moments {
    std::int64_t count = 0;
    long double mean = 0, squares = 0;

    /// Takes the sums of the values' differences from `origin`, and of the squares of those.
    static Moments about(long double origin, std::int64_t values, long double sum, long double sum_of_squares) {
        return {values, origin + sum / values, sum_of_squares - sum * sum / values};
    }

    void add(const Moments& other) {
        if (other.count == 0) return;
        const long double gap = other.mean - mean, share = (long double)other.count / (count + other.count);
        *this = {count + other.count, mean + gap * share, squares + other.squares + gap * gap * share * count};
    }

    double deviation() const { return squares > 0 ? double(std::sqrt(squares / count)) : 0; }
};

} // namespace voxflow::plugins::measure
