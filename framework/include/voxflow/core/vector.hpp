#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

namespace voxflow {

template <class T>
struct Vector3 {
    T x{}, y{}, z{};

    static constexpr Vector3 all(T value) { return {value, value, value}; }

    constexpr T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    constexpr T operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

    friend constexpr bool operator==(const Vector3&, const Vector3&) = default;
    friend constexpr Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vector3 operator-(Vector3 a) { return {-a.x, -a.y, -a.z}; }
    friend constexpr Vector3 operator*(Vector3 a, T b) { return {a.x * b, a.y * b, a.z * b}; }
    friend constexpr Vector3 operator*(T a, Vector3 b) { return b * a; }
    friend constexpr Vector3 operator/(Vector3 a, T b) { return {a.x / b, a.y / b, a.z / b}; }
    constexpr Vector3& operator+=(Vector3 other) { return *this = *this + other; }
};

/// This is a position or a direction.
using Vec3 = Vector3<double>;
/// This is a voxel's index, or a number of voxels along each axis.
using Index3 = Vector3<int>;

constexpr Vec3 to_vec3(Index3 index) { return {double(index.x), double(index.y), double(index.z)}; }

template <class T>
constexpr Vector3<T> lowest(Vector3<T> a, Vector3<T> b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}

template <class T>
constexpr Vector3<T> highest(Vector3<T> a, Vector3<T> b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}

constexpr double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
inline double length(Vec3 a) { return std::sqrt(dot(a, a)); }
inline bool is_finite(Vec3 a) { return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z); }

/// Returns the vector scaled to length one. A zero vector stays zero.
inline Vec3 normalized(Vec3 a) {
    const double size = length(a);
    return size > 0 ? a / size : a;
}

/// Returns the cosine and the sine of an angle in degrees. They are exact at the multiples of 90.
inline std::pair<double, double> cosine_and_sine(double degrees) {
    int quarters = 0;
    const double rest = std::remquo(degrees, 90.0, &quarters) * (std::numbers::pi / 180);
    std::pair result(std::cos(rest), std::sin(rest) + 0.0);
    for (int left = quarters & 3; left > 0; --left) result = {0 - result.second, result.first};
    return result;
}

/// Bounds points in world units. It is empty until it has been given a point.
struct Extent {
    Vec3 min = Vec3::all(std::numeric_limits<double>::infinity());
    Vec3 max = Vec3::all(-std::numeric_limits<double>::infinity());

    bool empty() const { return min.x > max.x; }
    Vec3 center() const { return (min + max) / 2; }
    double diagonal() const { return empty() ? 0 : length(max - min); }
    void add(Vec3 point) { *this = {lowest(min, point), highest(max, point)}; }
    void add(const Extent& other) { *this = {lowest(min, other.min), highest(max, other.max)}; }
};

} // namespace voxflow
