#include "distances/metric.hpp"

#include "support/support.hpp"

namespace voxflow::test {
namespace {

using plugins::distances::Metric;

Metric metric_of(Vec3 spacing, Index3 size = {4, 4, 4}) {
    return Metric::of({Box::of_size(size), Affine::scaled(spacing)});
}

TEST_CASE("simple spacings get small weights, even when they were rounded to floats") {
    CHECK(metric_of({0.5, 0.75, 2}).weights == Vector3<std::int64_t>{4, 9, 64});
    CHECK(metric_of({0.5, 0.75, 2}).unit == 0.25);
    CHECK(metric_of({0.1F, -0.1F, 0.3F}).weights == Vector3<std::int64_t>{1, 1, 9});
    CHECK(metric_of({3, 3, 1e-9}, {4, 4, 1}).weights == Vector3<std::int64_t>{1, 1, 1});
}

TEST_CASE("any spacings are kept as closely as a float keeps them") {
    Random random(1);
    for (int round = 0; round < 50; ++round) {
        const Vec3 spacing{0.1 + random.uniform(), 0.1 + random.uniform(), 0.1 + 20 * random.uniform()};
        const Metric metric = metric_of(spacing);
        for (int axis = 0; axis < 3; ++axis)
            CHECK(std::abs(metric.length(std::uint64_t(metric.weights[axis])) / spacing[axis] - 1) < 1.3e-7);
    }
}

TEST_CASE("a sheared or absurdly uneven lattice is refused") {
    const Affine sheared{{{{1, 0, 0}, {0, 1, 0}, {0, 0.5, 1}}}, {}};
    check_words(error_of([&] { Metric::of({Box::of_size({2, 2, 2}), sheared}); }), {"sheared", "resample"});
    CHECK(Metric::of({Box::of_size({2, 2, 1}), sheared}).unit == 1);
    check_words(error_of([] { metric_of({1, 1, 1e7}); }), {"uneven", "resample"});
}

TEST_CASE("a cubic lattice stays cubic when it is turned and written with five decimals") {
    Random random(2);
    const auto direction = [&] { return normalized(Vec3{random.uniform(), random.uniform(), random.uniform() - 0.5}); };
    for (int round = 0; round < 50; ++round) {
        const Vec3 first = direction(), second = normalized(cross(first, direction()));
        Affine map{{{first, second, cross(first, second)}}, {}};
        for (Vec3& step : map.axes)
            for (int axis = 0; axis < 3; ++axis) step[axis] = std::round(step[axis] * 70312.5) / 1e5;
        CHECK(Metric::of({Box::of_size({4, 4, 4}), map}).weights == Vector3<std::int64_t>{1, 1, 1});
    }
}

} // namespace
} // namespace voxflow::test
