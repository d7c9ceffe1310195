#pragma once

#include <voxflow/volume/block.hpp>

#include <tuple>
#include <vector>

namespace voxflow::plugins::scans {

/// Returns a voxel's coordinate along one axis of a box, whose outer faces are at -1 and 1. Polynomials in such
/// coordinates are well conditioned, wherever the box is and whatever its size.
inline double coordinate_in(const Box& box, int axis, int index) {
    return (2.0 * index - box.min[axis] - box.max[axis]) / box.size()[axis];
}

/// Holds the sum of weight · xᵃ yᵇ zᶜ over some voxels, for all powers with a + b + c up to a degree. The coordinates
/// are those of a box that holds the voxels.
class PowerSums {
public:
    /// Makes the sums over no voxels.
    PowerSums() = default;
    PowerSums(const Box& box, int degree);
    /// Makes the sums over all voxels of a box, which have one weight, in a time that does not depend on its size.
    static PowerSums of_whole(const Box& box, int degree, double weight);

    const Box& box() const { return box_; }
    long double operator[](Index3 powers) const { return sums_[place_of(powers)]; }
    long double& operator[](Index3 powers) { return sums_[place_of(powers)]; }

    /// Adds sums of the same degree. The box grows to hold theirs.
    void add(PowerSums other);

    auto fields() { return std::tie(box_, degree_, sums_); }

private:
    std::size_t place_of(Index3 powers) const {
        return std::size_t(powers.x + (degree_ + 1) * (powers.y + (degree_ + 1) * powers.z));
    }
    /// Changes to the coordinates of a box that holds this one, which loses no accuracy.
    void reframe(const Box& larger);

    Box box_;
    int degree_ = 0;
    std::vector<long double> sums_;
};

/// Returns the powers of x, y and z in all terms up to a degree, by rising degree.
std::vector<Index3> terms_up_to(int degree);

} // namespace voxflow::plugins::scans
