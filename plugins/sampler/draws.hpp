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
    /// The total must be above zero.
    std::size_t pick(Random& random) const {
        return std::size_t(std::upper_bound(sums_.begin(), sums_.end() - 1, random.uniform() * total()) -
                           sums_.begin());
    }

private:
    std::vector<double> sums_;
};

/// Barycentric weights that are uniform over a triangle.
inline Vec3 random_weights(Random& random) {
    const double a = random.uniform(), b = random.uniform();
    return {std::min(a, b), std::abs(a - b), 1 - std::max(a, b)};
}

inline Vec3 point_at(const std::array<Vec3, 3>& t, Vec3 weights) {
    return t[0] + ((t[1] - t[0]) * weights.y + (t[2] - t[0]) * weights.z);
}

/// One try, which may add any number of points.
using Draw = std::function<void(Random&, std::vector<Vec3>&)>;

/// Tries on all threads until there are enough points. Throws if next to no try succeeds.
MeshData collect(const SampleOptions& options, const InsideTest& solid, const Draw& draw);

} // namespace voxflow::plugins::sampler
