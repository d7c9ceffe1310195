#include "io/mesh_formats/abilities.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("doubles are needed only where floats move a vertex") {
    const auto needed = [](double origin, double size) {
        MeshData data;
        data.points = {Vec3::all(origin), Vec3::all(origin + size)};
        return plugins::io::needs_doubles(Mesh(data));
    };
    CHECK(!needed(0.1, 1));
    CHECK(!needed(5e6, 1));
    CHECK(needed(5e6, 0.1));
    CHECK(needed(0, 1e60));
}

} // namespace
} // namespace voxflow::test
