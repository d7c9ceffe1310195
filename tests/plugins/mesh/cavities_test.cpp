#include "mesh/cavities.hpp"
#include "shapes/solids.hpp"
#include "support/support.hpp"

#include <voxflow/geometry/mesh_builder.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::mesh;

TEST_CASE("every second shell of a nest is a cavity, in more shells than could be compared in pairs") {
    for (const auto& [nests, depth] : {std::pair(1, 20'000), {10'000, 2}}) {
        MeshData mesh;
        for (int nest = 0; nest < nests; ++nest)
            for (int level = 0; level < depth; ++level)
                append_mesh(mesh, plugins::shapes::box(Vec3::all(depth - level), {0, 0, 3.0 * nest}));
        const Shells shells(mesh);
        const auto cavities = find_cavities(shells);
        CHECK(cavities.size() == shells.all.size() / 2);
        CHECK(std::ranges::all_of(cavities, [&](const Shell* one) { return (one - shells.all.data()) % 2 == 1; }));
    }
}

TEST_CASE("rings within rings are no cavities, unless a solid holds them") {
    MeshData mesh;
    for (int ring = 1; ring <= 30; ++ring) append_mesh(mesh, plugins::shapes::torus(ring, 0.2, 16));
    CHECK(find_cavities(Shells(mesh)).empty());
    append_mesh(mesh, plugins::shapes::box(Vec3::all(100), {}));
    CHECK(find_cavities(Shells(mesh)).size() == 30);
}

} // namespace
} // namespace voxflow::test
