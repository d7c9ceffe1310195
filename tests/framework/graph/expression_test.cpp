#include "framework/graph/small_pipelines.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("each fault of an expression is explained") {
    const auto check = [](const std::string& text, std::initializer_list<std::string_view> words) {
        check_words(faults_in(graph(noise_node +
                                        "'m': {'op': 'measure', 'in': 'a'}, 'e': {'op': 'echo', 'number': {'$expr': '" +
                                        text + "'}}",
                                    "'level': 1")),
                    words);
    };
    check("m.voxles", {"did you mean \"voxels\""});
    check("n.voxels", {"no node \"n\""});
    check("levle + 1", {"did you mean \"level\""});
    check("m.size.w", {"x, y and z"});
    check("1 +", {"not valid"});
    check("1,5", {"comma"});
    check("m.voxels = 3", {"=="});
    check("1 / 0", {"finite"});
    check("e.count", {"cycle"});
}

} // namespace
} // namespace voxflow::test
