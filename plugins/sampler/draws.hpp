#pragma once

#include "sampler/sampler.hpp"

#include <voxflow/core/random.hpp>

#include <functional>

namespace voxflow::plugins::sampler {

/// Picks a position in a list, with chances in proportion to the weights.
class WeightedChoice {
public:
    void add(double weight) { sums_.push_back(total() + weight); }
    double total() const { return sums_.empty() ? 0 : sums_.back(); }
    /// Returns a random position. The total weight must be above zero.
    std::size_t pick(Random& random) const {
        return std::size_t(std::upper_bound(sums_.begin(), sums_.end() - 1, random.uniform() * total()) -
                           sums_.begin());
    }

private:
    std::vector<double> sums_;
};

/// Returns barycentric weights that are uniform over a triangle.
inline Vec3 random_weights(Random& random) {
    const double a = random.uniform(), b = random.uniform();
    return {std::min(a, b), std::abs(a - b), 1 - std::max(a, b)};
}

inline Vec3 point_at(const std::array<Vec3, 3>& corners, Vec3 weights) {
    return corners[0] + ((corners[1] - corners[0]) * weights.y + (corners[2] - corners[0]) * weights.z);
}

/// A draw is one try to find points. It may append any number of them.
using Draw = std::function<void(Random&, std::vector<Vec3>&)>;

/// Repeats a draw on all threads until there are enough points. The result does not depend on the number of threads.
/// Throws if next to no try succeeds.
MeshData collect(const SampleOptions& options, const InsideTest& solid, const Draw& draw);

} // namespace voxflow::plugins::sampler
