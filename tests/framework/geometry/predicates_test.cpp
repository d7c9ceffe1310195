#include "support/support.hpp"

#include <voxflow/geometry/predicates.hpp>

namespace voxflow::test {
namespace {

__extension__ using Wide = __int128;

int sign_of(Wide value) { return value > 0 ? 1 : value < 0 ? -1 : 0; }

TEST_CASE("orientation agrees with integer arithmetic on nearly flat input") {
    Random random(1);
    const auto any = [&](int size) {
        return to_vec3({between(random, -size, size), between(random, -size, size), between(random, -size, size)});
    };
    int flat = 0;
    for (int round = 0; round < 20000; ++round) {
        const Vec3 a = any(1 << 29), u = any(1 << 29), v = u + any(2),
                   w = u * between(random, -3, 3) + v * between(random, -3, 3) + any(round % 2);
        const auto minor = [&](int i, int j) { return Wide(u[i]) * Wide(v[j]) - Wide(u[j]) * Wide(v[i]); };
        const int expected = sign_of(minor(1, 2) * Wide(w.x) + minor(2, 0) * Wide(w.y) + minor(0, 1) * Wide(w.z));
        flat += expected == 0 ? 1 : 0;
        REQUIRE(orientation(a, a + u, a + v, a + w) == expected);
        REQUIRE(orientation(seen_along(2, a), seen_along(2, a + u), seen_along(2, a + v)) == sign_of(minor(0, 1)));
    }
    CHECK(flat > 5000);
    CHECK(orientation(Vec2{0.5 + 0x1p-53, 0.5}, {12, 12}, {24, 24}) == -1);
}

} // namespace
} // namespace voxflow::test
