#include "loader/manifest.hpp"
#include "support/support.hpp"

#include <voxflow/loader/plugin.hpp>

namespace voxflow::test {
namespace {

TEST_CASE("the manifest is plain bytes in the library") {
    const auto manifest = loader::Manifest::read(BUILD_DIR "/tests/probe/probe.so");
    CHECK(manifest.name == "probe");
    CHECK(manifest.version == "0.1");
    CHECK(manifest.sdk == VOXFLOW_SDK_VERSION);
    for (const std::string name : {"token", ".note", ".memo"})
        CHECK(std::ranges::count(manifest.entries, name, &loader::Manifest::Entry::name) == 1);
}

} // namespace
} // namespace voxflow::test
