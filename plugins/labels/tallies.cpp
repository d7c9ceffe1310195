#include "labels/tallies.hpp"

namespace voxflow::plugins::labels {

void IndexSums::add_box(const Box& box) {
    const auto sum_up_to = [](Wide last) { return last * (last + 1) / 2; };
    const auto squares_up_to = [](Wide last) { return last * (last + 1) * (2 * last + 1) / 6; };
    Vector3<Wide> size, sum, squares;
    for (int axis = 0; axis < 3; ++axis) {
        size[axis] = box.size()[axis];
        sum[axis] = sum_up_to(box.max[axis]) - sum_up_to(box.min[axis] - 1);
        squares[axis] = squares_up_to(box.max[axis]) - squares_up_to(box.min[axis] - 1);
    }
    add({box.count(), sum.x * size.y * size.z, size.x * sum.y * size.z, size.x * size.y * sum.z,
         squares.x * size.y * size.z, size.x * squares.y * size.z, size.x * size.y * squares.z, sum.x * sum.y * size.z,
         sum.x * size.y * sum.z, size.x * sum.y * sum.z});
}

void IndexSums::add(const IndexSums& other) {
    *this = {voxels + other.voxels, x + other.x,   y + other.y,   z + other.z,   xx + other.xx,
             yy + other.yy,         zz + other.zz, xy + other.xy, xz + other.xz, yz + other.yz};
}

Vec3 IndexSums::mean() const { return Vec3{double(x), double(y), double(z)} / double(voxels); }

std::array<Vec3, 3> IndexSums::covariance() const {
    // The sums are first taken about a voxel near the mean, which is exact, so that no large numbers cancel in doubles.
    const auto entry = [count = double(voxels), this](Wide one, Wide other, Wide products) {
        const auto middle = std::int64_t(double(one) / count), other_middle = std::int64_t(double(other) / count);
        const Wide rest = one - Wide{middle} * voxels, other_rest = other - Wide{other_middle} * voxels;
        const Wide about_middle = products - middle * other - other_middle * rest;
        return (double(about_middle) - double(rest) * double(other_rest) / count) / count;
    };
    const double of_xy = entry(x, y, xy), of_xz = entry(x, z, xz), of_yz = entry(y, z, yz);
    return {{{entry(x, x, xx), of_xy, of_xz}, {of_xy, entry(y, y, yy), of_yz}, {of_xz, of_yz, entry(z, z, zz)}}};
}

void ValueTally::add(std::span<const double> values) {
    ValueTally run;
    for (const double value : values) {
        if (std::isnan(value)) continue;
        ++run.count;
        run.sum += value;
        run.min = std::min(run.min, value);
        run.max = std::max(run.max, value);
    }
    const double mean = run.sum / double(run.count);
    for (const double value : values)
        if (!std::isnan(value)) run.squares += (value - mean) * (value - mean);
    add(run);
}

void ValueTally::add(const ValueTally& other) {
    if (other.count == 0) return;
    const double gap = count == 0 ? 0 : other.sum / double(other.count) - sum / double(count);
    const double weight = double(count) * double(other.count) / double(count + other.count);
    *this = {count + other.count, sum + other.sum, squares + other.squares + gap * gap * weight,
             std::min(min, other.min), std::max(max, other.max)};
}

void LabelTally::add(const LabelTally& other) {
    sums.add(other.sums);
    area += other.area;
    euler_eighths += other.euler_eighths;
    box = box | other.box;
    values.add(other.values);
    corners.add(other.corners);
}

} // namespace voxflow::plugins::labels
