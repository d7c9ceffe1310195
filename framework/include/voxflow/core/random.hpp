#pragma once

#include <cstdint>

namespace voxflow {

/// Maps numbers one to one, such that every bit of the input sways every bit of the output. This is the finaliser of
/// SplitMix64 (Steele, Lea and Flood, 2014).
constexpr std::uint64_t scrambled(std::uint64_t value) {
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9ULL;
    value = (value ^ value >> 27) * 0x94d049bb133111ebULL;
    return value ^ value >> 31;
}

/// Draws random numbers that are the same on every machine. Give each item of parallel work its own stream, and the
/// result does not depend on the threads.
class Random {
public:
    constexpr explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
        : state_(scrambled(scrambled(seed + step) + stream)) {}

    constexpr std::uint64_t bits() { return scrambled(state_ += step); }
    /// Returns a number from 0 to just below 1.
    constexpr double uniform() { return double(bits() >> 11) * 0x1p-53; }

private:
    // The step is 2^64 divided by the golden ratio.
    static constexpr std::uint64_t step = 0x9e3779b97f4a7c15ULL;
    std::uint64_t state_;
};

} // namespace voxflow
