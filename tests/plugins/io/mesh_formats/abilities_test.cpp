#include "io/mesh_formats/abilities.hpp"
#include "support/pipelines.hpp"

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

TEST_CASE("a format without groups says that it drops them") {
    const InScratchFolder here;
    write_file("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\ng lid\nf 1 2 3\n");
    const auto warnings_for = [](const std::string& path) {
        return run(graph("'a': {'op': 'read_mesh', 'path': 'a.obj'}, 'b': {'op': 'write_mesh', 'in': 'a', 'path': '" +
                         path + "'}"))
            .node("b")
            .warnings;
    };
    for (const char* path : {"b.off", "b.xyz"}) check_words(warnings_for(path).back(), {"\"lid\"", "PLY"});
    CHECK(warnings_for("b.ply").empty());
}

} // namespace
} // namespace voxflow::test
