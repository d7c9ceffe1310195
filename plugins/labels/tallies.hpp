#pragma once

#include "labels/codes.hpp"
#include "labels/corners.hpp"

/// Tallies hold what has been counted of a label, or of a pair of labels, in some part of a volume. All but the values
/// are counted in whole numbers, so they do not depend on how the volume was cut.
namespace voxflow::plugins::labels {

__extension__ using Wide = __int128;

/// Holds the number of some voxels, and the sums of their indices and of the products of those. The indices are counted
/// from the first voxel of the bounds.
struct IndexSums {
    std::int64_t voxels = 0;
    Wide x = 0, y = 0, z = 0, xx = 0, yy = 0, zz = 0, xy = 0, xz = 0, yz = 0;

    /// Adds voxels that follow one another along x. There must be at most 2¹² of them.
    void add_run(Index3 first, std::int64_t count) {
        const std::int64_t steps = count * (count - 1) / 2, along = count * first.x + steps;
        voxels += count;
        x += along;
        y += count * first.y;
        z += count * first.z;
        xx += (along + steps) * first.x + steps * (2 * count - 1) / 3;
        yy += count * first.y * first.y;
        zz += count * first.z * first.z;
        xy += along * first.y;
        xz += along * first.z;
        yz += count * first.y * first.z;
    }
    void add_box(const Box& box);
    void add(const IndexSums& other);

    Vec3 mean() const;
    /// Returns the rows of the covariance matrix.
    std::array<Vec3, 3> covariance() const;
};

/// Holds the statistics of some values, which are joined as by Chan, Golub and LeVeque (1979). NaN is left out.
struct ValueTally {
    std::int64_t count = 0;
    double sum = 0;
    /// This is the sum of the squared differences from the mean.
    double squares = 0;
    double min = std::numeric_limits<double>::infinity(), max = -std::numeric_limits<double>::infinity();

    void add(std::span<const double> values);
    void add(const ValueTally& other);
};

struct LabelTally {
    Label label = 0;
    IndexSums sums = {};
    /// These are in the units of `CellTables`.
    Wide area = 0;
    std::int64_t euler_eighths = 0;
    Box box = {};
    ValueTally values = {};
    Corners corners = {};

    Label key() const { return label; }
    void add(const LabelTally& other);
    auto fields() { return std::tie(label, sums, area, euler_eighths, box, values, corners); }
};

struct ContactTally {
    Label low = 0, high = 0;
    /// This is 0 for labels that meet only at edges and corners.
    std::int64_t faces = 0;
    double max_value = std::numeric_limits<double>::quiet_NaN();
    Wide area = 0;

    std::pair<Label, Label> key() const { return {low, high}; }
    void add_value(double value) {
        if (value > max_value || std::isnan(max_value)) max_value = value;
    }
    void add(const ContactTally& other) {
        faces += other.faces;
        area += other.area;
        add_value(other.max_value);
    }
};

} // namespace voxflow::plugins::labels
