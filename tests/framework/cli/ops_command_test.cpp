#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("operators explain themselves, and plugins are never taken from the current folder") {
    const InScratchFolder here;
    check_words(shell("voxflow ops components").out, {"min_voxels", "default 1", "one of 6 18 26", "count"});
    const Datum all = graph::Document::parse(shell("voxflow ops --json").out, "").root();
    for (const Datum& op : all.get<Datum::List>()) {
        CHECK(op.find("help")->text().ends_with("."));
        for (const char* part : {"inputs", "outputs", "params", "facts"})
            for (const Datum& item : op.find(part)->get<Datum::List>()) CHECK(!item.find("help")->text().empty());
    }
    std::filesystem::copy(BUILD_DIR "/tests/probe/probe.so", ".");
    CHECK(shell("VOXFLOW_PLUGIN_PATH=: voxflow ops token").status == 2);
    CHECK(shell("VOXFLOW_PLUGIN_PATH=:$PWD voxflow ops token").status == 0);
}

} // namespace
} // namespace voxflow::test
