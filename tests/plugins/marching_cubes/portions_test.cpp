#include "marching_cubes/marching_cubes.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::marching_cubes;

TEST_CASE("a brick full of noise comes in small chunks") {
    Random random(3);
    const Block field = random_mask(random, Box::of_size({40, 40, 40}), 0.5);
    const Mesh mesh = marching_cubes(volume_of(field, Index3::all(64)), {.level = 0.5, .chunk_vertices = 4000});
    CHECK(mesh.counts().vertices > 30000);
    for (std::size_t index = 0; index < mesh.chunk_count(); ++index) CHECK(mesh.chunk(index).counts().vertices < 5000);
    CHECK(pairs_up(mesh.whole()));
}

} // namespace
} // namespace voxflow::test
