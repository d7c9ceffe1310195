#include "io/mesh_formats/stl.hpp"
#include "plugins/io/mesh_formats/mesh_files.hpp"

#include <cstring>

namespace voxflow::test {
namespace {

using plugins::io::read_stl;
using plugins::io::write_stl;

TEST_CASE("STL keeps meshes, and a cut file is refused") {
    for (const bool ascii : {false, true}) {
        CAPTURE(ascii);
        const TestedFormat format{.read = read_stl, .write = write_stl, .ascii = ascii, .keeps_colors = false};
        check_mesh_round_trips(format);
        check_every_mesh_cut(format);
    }
}

TEST_CASE("STL cuts a concave face on the inside") {
    const std::string bytes = bytes_of(write_stl, dart(), false);
    REQUIRE(bytes.size() == 84 + 150);
    CHECK(bytes[80] == 3);
    for (std::size_t facet = 0; facet < 3; ++facet) {
        float up = 0;
        std::memcpy(&up, &bytes[84 + 50 * facet + 8], 4);
        CHECK(up == 1);
    }
    CHECK(bytes_of(write_stl, {}, true) == "solid voxflow\nendsolid voxflow\n");
}

TEST_CASE("STL as programs and people write it") {
    CHECK(area_of(parse(read_stl,
                        "SOLID\r\nFACET NORMAL 1.#QNAN 0 0 OUTER LOOP\nvertex 0 0 0 vertex 2 0 0\n\tvertex 0 2E+00 "
                        "0\nENDLOOP ENDFACET ENDSOLID x\n\n")) == 2);
}

TEST_CASE("STL cracks from rounding close, and true gaps stay") {
    for (const double gap : {1e-7, 1e-4}) {
        MeshData soup = parse(read_stl, bytes_of(write_stl, plugins::shapes::box(Vec3::all(2), {}), false));
        soup.points.push_back(soup.points[soup.corners[0]] + Vec3{gap, 0, 0});
        soup.corners[0] = 8;
        CHECK(pairs_up(parse(read_stl, bytes_of(write_stl, soup, false))) == (gap < 1e-6));
    }
}

TEST_CASE("errors in STL give the line") {
    check_error(read_stl, "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 inf\n", "model:4");
}

} // namespace
} // namespace voxflow::test
