#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("a huge solid costs only its surface, and one past the limits is refused by name") {
    const std::string box =
        "'box': {'op': 'box', 'size': 2000}, 'facts': {'op': 'measure', 'in': 'it'}, 'it': {'in': 'box', ";
    CHECK(number(run(graph(box + "'op': 'voxelize', 'voxel_size': 1}")), "facts.voxels") == 8e9);
    for (const std::string op : {"voxelize", "to_sdf"})
        check_words(attempt(graph(box + "'op': '" + op + "', 'voxel_size': 1e-9}")).error, {"voxel_size", "limit"});
}

} // namespace
} // namespace voxflow::test
