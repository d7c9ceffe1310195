#include "distances/metric.hpp"

#include <voxflow/core/error.hpp>

#include <algorithm>
#include <limits>

namespace voxflow::plugins::distances {
namespace {

/// Says how far a lattice may be off for the few digits in which files give their axes.
struct Tolerances {
    /// Corners may be this far from square.
    double cosine = 0;
    /// The square of the ratio of two spacings may be off by this share.
    double weight = 0;
};

/// Along the world's axes, equal spacings are rounded alike, and others as by a float32.
constexpr Tolerances upright_tolerances{1e-5, 2.5e-7};
/// The axes of a turned lattice are each rounded in their own way, often to five decimals.
constexpr Tolerances turned_tolerances{1e-4, 5e-5};
/// With this ratio of spacings, a weight times any number of voxels still fits 63 bits.
constexpr double greatest_ratio = 500'000;

bool is_turned(const Lattice& lattice) {
    for (int axis = 0; axis < 3; ++axis) {
        if (lattice.bounds.size()[axis] <= 1) continue;
        const Vec3 direction = normalized(lattice.map.axes[std::size_t(axis)]);
        if (std::max({std::abs(direction.x), std::abs(direction.y), std::abs(direction.z)}) < 1 - 1e-8) return true;
    }
    return false;
}

void require_square_corners(const Lattice& lattice, double greatest_cosine) {
    for (int axis = 0; axis < 3; ++axis) {
        const int next = (axis + 1) % 3;
        if (lattice.bounds.size()[axis] <= 1 || lattice.bounds.size()[next] <= 1) continue;
        const Vec3 one = normalized(lattice.map.axes[std::size_t(axis)]);
        if (std::abs(dot(one, normalized(lattice.map.axes[std::size_t(next)]))) > greatest_cosine)
            throw Error("the lattice is sheared, and exact distances need square corners; resample the volume first");
    }
}

} // namespace

Metric Metric::of(const Lattice& lattice) {
    const Tolerances tolerances = is_turned(lattice) ? turned_tolerances : upright_tolerances;
    require_square_corners(lattice, tolerances.cosine);
    // No step is ever made along an axis that is one voxel long, so its spacing does not count.
    const auto counts = [&](int axis) { return lattice.bounds.size()[axis] > 1 || lattice.bounds.count() <= 1; };
    const auto spacing = [&](int axis) { return voxflow::length(lattice.map.axes[std::size_t(axis)]); };
    double least = std::numeric_limits<double>::infinity();
    for (int axis = 0; axis < 3; ++axis)
        if (counts(axis)) least = std::min(least, spacing(axis));
    Vec3 squared_ratios;
    for (int axis = 0; axis < 3; ++axis) {
        const double ratio = counts(axis) ? spacing(axis) / least : 1;
        if (ratio > greatest_ratio)
            throw Error("one spacing of the lattice is {:.3g} times another, which is too uneven for exact distances; "
                        "resample the volume first",
                        ratio);
        squared_ratios[axis] = ratio * ratio;
    }
    // This ends at the latest when the least weight is so large that rounding is within the tolerance.
    for (double least_weight = 1;; ++least_weight) {
        Metric metric{.unit = least / std::sqrt(least_weight)};
        bool fits = true;
        for (int axis = 0; axis < 3; ++axis) {
            const double weight = least_weight * squared_ratios[axis];
            metric.weights[axis] = std::llround(weight);
            fits = fits && std::abs(double(metric.weights[axis]) - weight) <= tolerances.weight * weight;
        }
        if (fits) return metric;
    }
}

int Metric::steps_to(std::int64_t squared_distance, int axis) const {
    auto steps = std::int64_t(std::sqrt(double(squared_distance) / double(weights[axis])));
    while (weights[axis] * steps * steps < squared_distance) ++steps;
    return int(steps);
}

SampleType least_type_for(std::int64_t greatest) {
    if (greatest <= std::numeric_limits<std::uint8_t>::max()) return SampleType::uint8;
    if (greatest <= std::numeric_limits<std::uint16_t>::max()) return SampleType::uint16;
    return greatest <= std::numeric_limits<std::uint32_t>::max() ? SampleType::uint32 : SampleType::uint64;
}

} // namespace voxflow::plugins::distances
