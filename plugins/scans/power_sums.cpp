#include "scans/power_sums.hpp"

namespace voxflow::plugins::scans {
namespace {

/// Row k has the coefficients of (scale · t + shift)ᵏ, from that of t⁰ on.
std::vector<std::vector<long double>> binomial_rows(long double scale, long double shift, int degree) {
    std::vector<std::vector<long double>> rows{{1}};
    for (std::size_t power = 1; power <= std::size_t(degree); ++power) {
        std::vector<long double> row(power + 1);
        for (std::size_t index = 0; index < power; ++index) {
            row[index] += rows.back()[index] * shift;
            row[index + 1] += rows.back()[index] * scale;
        }
        rows.push_back(std::move(row));
    }
    return rows;
}

/// Returns the sums of each power of the coordinates along a side of `count` voxels. With h half a voxel, the sum of
/// (t + h)ᵏ - (t - h)ᵏ cancels but for the two ends, and so gives the sum of tᵏ⁻¹ from those of lower powers.
std::vector<long double> sums_along_side(int count, int degree) {
    const auto rows = binomial_rows(1, 1.0L / count, degree + 1);
    std::vector<long double> sums(std::size_t(degree) + 1);
    for (std::size_t power = 0; power < sums.size(); power += 2) {
        long double rest = 1;
        for (std::size_t lower = 0; lower < power; lower += 2) rest -= rows[power + 1][lower] * sums[lower];
        sums[power] = power == 0 ? count : rest / rows[power + 1][power];
    }
    return sums;
}

} // namespace

PowerSums::PowerSums(const Box& box, int degree)
    : box_(box), degree_(degree), sums_(place_of(Index3::all(degree)) + 1) {}

PowerSums PowerSums::of_whole(const Box& box, int degree, double weight) {
    PowerSums result(box, degree);
    const Index3 size = box.size();
    const auto x = sums_along_side(size.x, degree), y = sums_along_side(size.y, degree),
               z = sums_along_side(size.z, degree);
    for (const Index3 powers : terms_up_to(degree))
        result[powers] = weight * x[std::size_t(powers.x)] * y[std::size_t(powers.y)] * z[std::size_t(powers.z)];
    return result;
}

void PowerSums::reframe(const Box& larger) {
    for (int axis = 0; axis < 3; ++axis) {
        const long double size = larger.size()[axis];
        if (box_.size()[axis] == size) continue;
        const int shift = (box_.min[axis] - larger.min[axis]) + (box_.max[axis] - larger.max[axis]);
        const auto rows = binomial_rows(box_.size()[axis] / size, shift / size, degree_);
        const PowerSums before = *this;
        for (const Index3 powers : terms_up_to(degree_)) {
            long double sum = 0;
            Index3 lower = powers;
            for (lower[axis] = 0; lower[axis] <= powers[axis]; ++lower[axis])
                sum += rows[std::size_t(powers[axis])][std::size_t(lower[axis])] * before[lower];
            (*this)[powers] = sum;
        }
    }
    box_ = larger;
}

void PowerSums::add(PowerSums other) {
    if (other.box_.empty()) return;
    if (box_.empty()) {
        *this = std::move(other);
        return;
    }
    reframe(box_ | other.box_);
    other.reframe(box_);
    std::ranges::transform(sums_, other.sums_, sums_.begin(), std::plus());
}

std::vector<Index3> terms_up_to(int degree) {
    std::vector<Index3> terms;
    for (int sum = 0; sum <= degree; ++sum)
        for (int z = 0; z <= sum; ++z)
            for (int y = 0; y + z <= sum; ++y) terms.push_back({sum - y - z, y, z});
    return terms;
}

} // namespace voxflow::plugins::scans
