#include <voxflow/geometry/predicates.hpp>

#include <array>

namespace voxflow::geometry {
namespace {

/// Holds a real number without rounding, as a sum of doubles of rising size whose bits do not overlap.
template <std::size_t Capacity>
class ExactSum {
public:
    /// Adds the term to each part in turn, and keeps what each addition loses to rounding as a new part.
    void add(double term) {
        std::size_t kept = 0;
        for (std::size_t index = 0; index < size_; ++index) {
            const double part = parts_[index], sum = term + part, taken = sum - term;
            const double lost = (term - (sum - taken)) + (part - taken);
            if (lost != 0) parts_[kept++] = lost;
            term = sum;
        }
        if (term != 0) parts_[kept++] = term;
        size_ = kept;
    }

    void add_product(double a, double b) {
        if (a == 0 || b == 0) return;
        // The fused multiply-add gives exactly what the rounded product lacks.
        add(std::fma(a, b, -(a * b)));
        add(a * b);
    }

    template <std::size_t A, std::size_t B>
    void add_product(const ExactSum<A>& a, const ExactSum<B>& b, double sign = 1) {
        for (const double one : a)
            for (const double other : b) add_product(sign * one, other);
    }

    const double* begin() const { return parts_.data(); }
    const double* end() const { return parts_.data() + size_; }
    int sign() const { return size_ == 0 ? 0 : parts_[size_ - 1] > 0 ? 1 : -1; }

private:
    std::array<double, Capacity> parts_; // NOLINT(cppcoreguidelines-pro-type-member-init): filled up to size_
    std::size_t size_ = 0;
};

ExactSum<2> difference(double a, double b) {
    ExactSum<2> result;
    result.add(a);
    result.add(-b);
    return result;
}

ExactSum<16> twice_area(Vec2 a, Vec2 b, Vec2 c) {
    ExactSum<16> result;
    result.add_product(difference(b.x, a.x), difference(c.y, a.y));
    result.add_product(difference(b.y, a.y), difference(c.x, a.x), -1);
    return result;
}

} // namespace
} // namespace voxflow::geometry

namespace voxflow::detail {

int exact_orientation(Vec2 a, Vec2 b, Vec2 c) { return geometry::twice_area(a, b, c).sign(); }

int exact_orientation(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    geometry::ExactSum<192> volume;
    for (int axis = 0; axis < 3; ++axis)
        volume.add_product(geometry::twice_area(seen_along(axis, a), seen_along(axis, b), seen_along(axis, c)),
                           geometry::difference(d[axis], a[axis]));
    return volume.sign();
}

} // namespace voxflow::detail
