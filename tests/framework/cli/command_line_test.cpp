#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("bad usage ends with status 2 and a hint, and writes nothing") {
    const InScratchFolder here;
    // Each case has the arguments, and words of the message.
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "voxflow run GRAPH"},
        {"rnu x", "\"run\""},
        {"run", "needs a pipeline"},
        {"run demo --thread 2", "--threads"},
        {"run demo --threads 0", "--threads"},
        {"run demo --sync --no-sync", "either"},
        {"run demo --set size", "NAME=VALUE"},
        {"run demo size=3", "--set"},
        {"run porsity", "\"porosity\""},
        {"run .", "cannot be read"},
        {"check /dev/zero", "limit"},
        {"run porosity --set scan=a.nrrd --report a.nrrd", "--report"},
        {"ops treshold", "\"threshold\""},
        {"run demo --report demo_pores/pores.csv", "--report"}};
    for (const auto& one : cases) {
        const Outcome outcome = shell("voxflow " + one.first);
        CHECK_MESSAGE(outcome.status == 2, one.first);
        check_words(outcome.err, {one.second});
    }
    CHECK(listing() == "");
}

TEST_CASE("sizes are read as people write them") {
    const InScratchFolder here;
    write_file("g.json", graph("'a': {'op': 'box'}, 'b': {'op': 'sample_surface', 'in': 'a', 'count': 1e9}, "
                               "'c': {'op': 'measure', 'in': 'b'}"));
    for (const std::string size : {"1.5G", "1536m", "'1.5 GiB'", "1.5gb", "1610612736"})
        check_words(shell("voxflow run g.json --memory " + size).err, {"(--memory) is 1.5 GiB"});
    for (const std::string size : {"2", "1X", "-1G", "G", "1,5G"})
        CHECK(shell("voxflow run g.json --memory=" + size).status == 2);
}

} // namespace
} // namespace voxflow::test
