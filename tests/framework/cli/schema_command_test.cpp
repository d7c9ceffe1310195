#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("the schema has the operators of the plugins that are found") {
    const std::string schema = shell("voxflow schema --plugin-path " BUILD_DIR "/tests/probe").out;
    CHECK(graph::Document::parse(schema, "").root().find("definitions")->find("node") != nullptr);
    check_words(schema, {"\"probe:echo\"", "\"min_voxels\""});
}

} // namespace
} // namespace voxflow::test
