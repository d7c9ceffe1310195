#include "grid_filter/point_grid.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::grid_filter;

TEST_CASE("a grid keeps its last row despite rounding, and has a limit") {
    CHECK(point_grid({{}, {0.3, 0.25, 0}}, Vec3::all(0.1)).counts().vertices == 12);
    CHECK(point_grid({Vec3::all(1e4 - 0.15), Vec3::all(1e4 + 0.15)}, Vec3::all(0.1)).counts().vertices == 64);
    check_words(error_of([] { point_grid({{}, {1, 1, 1}}, Vec3::all(1e-9)); }), {"spacing", "limit"});
}

} // namespace
} // namespace voxflow::test
