#include "framework/graph/small_pipelines.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("each fault of the file as a whole is explained") {
    check_words(faults_in("{\"voxflow\": 1,\n\"nodes\": {},\n}"), {"g.json:3:", "JSON"});
    check_words(faults_in("{\"voxflow\": 1, \"nodes\": {},\r\n\"nodes\": {}}"), {"g.json:2:", "twice"});
    check_words(faults_in(R"({"voxflow": 1, "Nodes": {}})"), {"did you mean \"nodes\""});
    check_words(faults_in("[]"), {"\"voxflow\""});
    check_words(faults_in(std::string(65, '[') + std::string(65, ']')), {"limit of 64"});
    check_words(faults_in(std::string((16 << 20) + 1, ' ')), {"limit of 16 MiB"});
    check_words(faults_in(std::string("\xff\xfe{\0}\0", 6)), {"UTF-8"});
    CHECK(faults_in("\xef\xbb\xbf// note\r\n{\"$schema\": \"x\", /* é */ \"voxflow\": 1, \"nodes\": {}}\r\n\r\n") ==
          "");
    const std::string whole = graph(noise_node + "'m': {'op': 'measure', 'in': 'a'}");
    for (std::size_t length = 0; length < whole.size(); ++length)
        check_words(faults_in(whole.substr(0, length)), {"g.json:"});
}

} // namespace
} // namespace voxflow::test
