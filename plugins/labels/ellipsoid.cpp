#include "labels/ellipsoid.hpp"

namespace voxflow::plugins::labels {
namespace {

using Matrix = std::array<Vec3, 3>;

/// Returns the transpose of the product of the map's matrix and the transpose of `rows`.
Matrix mapped_and_transposed(const Matrix& rows, const Affine& map) {
    const Affine linear{map.axes, {}};
    const Vec3 a = linear.to_world(rows[0]), b = linear.to_world(rows[1]), c = linear.to_world(rows[2]);
    return {{{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}}};
}

/// Turns two axes of a symmetric matrix so that their common entry becomes 0. Returns false if it is as good as 0.
bool rotate_away(Matrix& matrix, Matrix& directions, int one, int other) {
    Vec3 &first = matrix[std::size_t(one)], &second = matrix[std::size_t(other)];
    if (!(std::abs(first[other]) > 0x1p-54 * (std::abs(first[one]) + std::abs(second[other])))) return false;
    const double cotangent = (second[other] - first[one]) / (2 * first[other]);
    const double tangent = std::copysign(1.0, cotangent) / (std::abs(cotangent) + std::sqrt(cotangent * cotangent + 1));
    const double cosine = 1 / std::sqrt(tangent * tangent + 1), sine = tangent * cosine;
    const auto turn = [&](auto& a, auto& b) { b = std::exchange(a, cosine * a - sine * b) * sine + cosine * b; };
    turn(first, second);
    for (Vec3& row : matrix) turn(row[one], row[other]);
    first[other] = 0;
    second[one] = 0;
    turn(directions[std::size_t(one)], directions[std::size_t(other)]);
    return true;
}

} // namespace

Ellipsoid ellipsoid_of(const std::array<Vec3, 3>& covariance, const Affine& map) {
    Matrix matrix = mapped_and_transposed(mapped_and_transposed(covariance, map), map), directions = Affine().axes;
    constexpr int most_rounds = 32;
    bool turned = true;
    for (int round = 0; turned && round < most_rounds; ++round) {
        turned = false;
        for (int axis = 0; axis < 3; ++axis) turned |= rotate_away(matrix, directions, axis, (axis + 1) % 3);
    }
    std::array variances{matrix[0].x, matrix[1].y, matrix[2].z};
    Ellipsoid result{{}, directions[std::size_t(std::ranges::max_element(variances) - variances.begin())]};
    const Vec3 along = result.direction;
    if (std::max({along.x, along.y, along.z}) < -std::min({along.x, along.y, along.z}))
        result.direction = Vec3{} - along;
    std::ranges::sort(variances, std::greater());
    // A solid ellipsoid has the variance a²/20 along a full axis a. What rounding leaves of a flat one counts as 0.
    for (int axis = 0; axis < 3; ++axis)
        if (const double variance = variances[std::size_t(axis)]; variance > 0x1p-48 * variances[0])
            result.axes[axis] = std::sqrt(20 * variance);
    return result;
}

} // namespace voxflow::plugins::labels
