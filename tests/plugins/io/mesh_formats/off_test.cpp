#include "io/mesh_formats/off.hpp"
#include "plugins/io/mesh_formats/mesh_files.hpp"

namespace voxflow::test {
namespace {

using plugins::io::read_off;
using plugins::io::write_off;

TEST_CASE("OFF keeps meshes and point clouds, and a cut file is refused") {
    const TestedFormat format{.read = read_off, .write = write_off, .ascii = true, .exact = true};
    check_mesh_round_trips(format);
    check_every_mesh_cut(format);
    check_units_round_trip(format);
    check_shading_made_finite(format);
    check_cloud_round_trip(format);
}

TEST_CASE("OFF as programs and people write it") {
    CHECK(area_of(parse(read_off, "  off3 1 0\n0 0 0\n\n2 0 0 # c\n0 2 0\n3 0 1\n2 255 0 0")) == 2);
    CHECK(parse(read_off, "NOFF 1 0 0\n1 2 3 nan nan nan\n").points.size() == 1);
}

TEST_CASE("errors in OFF give the line") {
    check_error(read_off, "OFF\n4000000000 1 0\n0 0 0\n", "model:2: the header promises");
    check_error(read_off, "OFF 1 1 0\n0 0 0\n3 0 0 1\n", "model:3");
}

} // namespace
} // namespace voxflow::test
