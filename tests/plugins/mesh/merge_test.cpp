#include "mesh/edits.hpp"
#include "mesh/merge.hpp"
#include "plugins/mesh/chunked_meshes.hpp"
#include "plugins/mesh/vector_at.hpp"
#include "shapes/solids.hpp"
#include "support/support.hpp"

#include <voxflow/mesh/chunks.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::mesh;

TEST_CASE("merging unlike meshes, and selecting") {
    MeshData ball = with_normals(plugins::shapes::sphere(1, 8), 180),
             box = plugins::shapes::box(Vec3::all(1), {5, 0, 0});
    ball.groups.push_back({"g", Domain::face, {0}});
    box.groups.push_back({"g", Domain::face, {1, 5}});
    box.attributes.push_back({"color", Domain::face, 3, SampleType::uint8, std::vector<double>(18, 0.5)});
    const MeshData all = merge({Mesh(ball), Mesh(with_normals(box, 10)), Mesh(box)}).whole();
    all.validate();
    CHECK(volume_in(all) == Approx(volume_in(ball) + 2));
    CHECK(all.groups[0].members == std::vector<std::size_t>{0, 33, 37, 39, 43});
    CHECK(all.attribute("color", Domain::face)->values.front() == 1);
    CHECK(vector_at(*all.attribute("normal", Domain::corner), all.corners.size() - 1) == Vec3{0, 0, 1});
    CHECK(select(all, "g", false).points.size() == 3 + 6 + 6);
    CHECK(select(all, "g", true).face_count() == 39);
    check_words(error_of([&] { select(all, "h", false); }), {"\"h\"", "\"g\""});

    const MeshData textured = with_box_uv(all, 2, "g");
    CHECK(textured.attribute("uv", Domain::corner)->values[9] == all.attribute("uv", Domain::corner)->values[9]);
    CHECK(textured.attribute("uv", Domain::corner)->values.back() == 1);
}

TEST_CASE("large chunked meshes stay chunked, and are merged as whole ones are") {
    const Mesh surface = large_surface(), whole(surface.whole());
    MeshData ball = plugins::shapes::sphere(1, 8);
    ball.groups.push_back({"g", Domain::face, {1, 5}});
    const Mesh merged = merge({Mesh(ball), surface, Mesh(), Mesh(ball), surface});
    CHECK(is_chunked(merged));
    CHECK(same_meshes(merged, merge({Mesh(ball), whole, Mesh(), Mesh(ball), whole})));
}

} // namespace
} // namespace voxflow::test
