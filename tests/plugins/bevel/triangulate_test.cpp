#include "bevel/triangulate.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::bevel;

TEST_CASE("two faces do not take the same diagonal") {
    MeshData pillow;
    pillow.points = {{0, 0, 0}, {1, 2, 0}, {0, 4, 0}, {-1, 2, 0}};
    pillow.add_face({0, 1, 2, 3});
    pillow.add_face({3, 2, 1, 0});
    CHECK(pairs_up(triangulate(pillow)));
}

} // namespace
} // namespace voxflow::test
