#include "framework/graph/small_pipelines.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("every fault is listed with its line") {
    CHECK(faults_in(graph(noise_node +
                          "'b': {'op': 'threshold', 'in': 'a',\n 'mni': 1},\n'c': {'op': 'mesure', 'in': 'b'},\n"
                          "'d': {'op': 'write_mesh', 'in': 'b', 'path': 'd.ply'}")) ==
          "g.json:3: node \"b\": threshold has no parameter \"mni\"; did you mean \"min\"?\n"
          "g.json:4: node \"c\": there is no operator \"mesure\"; did you mean \"measure\"?\n"
          "g.json:5: node \"d\": input \"mesh\" takes a mesh, but \"b\" gives a volume");
}

} // namespace
} // namespace voxflow::test
