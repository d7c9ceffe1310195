#include "mesh/edits.hpp"
#include "mesh/transform.hpp"
#include "plugins/mesh/chunked_meshes.hpp"
#include "support/support.hpp"

#include <voxflow/mesh/chunks.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::mesh;

TEST_CASE("a large chunked mesh stays chunked, and is placed as a whole one is") {
    const Mesh surface = large_surface(), whole(surface.whole());
    for (const Vec3 rotate : {Vec3{0, 90, 0}, {10, 20, 30}}) {
        const Affine map = placement({-2, 0.3, 1}, rotate, {5, 6, 7});
        const Mesh placed = transformed(surface, map);
        CHECK(is_chunked(placed));
        CHECK(same_meshes(placed, transformed(whole, map)));
    }
}

TEST_CASE("only an even scale down to millimetres or metres is a conversion") {
    CHECK(unit_after(LengthUnit::mm, Vec3::all(0.001)) == LengthUnit::m);
    CHECK(unit_after(LengthUnit::um, {-0.001, 0.001, 0.001}) == LengthUnit::mm);
    CHECK(unit_after(LengthUnit::mm, Vec3::all(0.1)) == LengthUnit::mm);
    for (const Vec3 scale : {Vec3::all(1), Vec3::all(1000), Vec3::all(0.002), Vec3::all(0), {0.001, 0.001, 1}})
        CHECK(unit_after(LengthUnit::mm, scale) == LengthUnit::mm);
    CHECK(unit_after(LengthUnit::none, Vec3::all(0.001)) == LengthUnit::none);
}

} // namespace
} // namespace voxflow::test
