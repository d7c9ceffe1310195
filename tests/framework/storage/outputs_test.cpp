#include "storage/outputs.hpp"

#include "support/pipelines.hpp"

#include <future>

namespace fs = std::filesystem;

namespace voxflow::test {
namespace {

using namespace std::chrono_literals;

TEST_CASE("when one output cannot take its place, the others are put back") {
    for (const std::string blocked : {"a", "c", "d"}) {
        const InScratchFolder here;
        write_file("b", "earlier");
        {
            storage::Outputs outputs({.sync = true});
            for (const char* name : {"a", "b", "c", "d"}) outputs.create(name).append("new");
            outputs.prepare(false);
            fs::create_directory(blocked);
            check_words(error_of([&] { outputs.commit(); }),
                        {blocked + ": cannot be written", "no output was replaced"});
        }
        CHECK(read_file("b") == "earlier");
        CHECK(listing() == (blocked == "a" ? "a b" : "b " + blocked));
    }
}

TEST_CASE("two runs that write the same files take turns, and the wait can be cancelled") {
    const InScratchFolder here;
    storage::Outputs first, second, third;
    for (const char* name : {"a.nhdr", "a.raw"}) {
        first.create(name).append("first");
        second.create(name).append("second");
        third.create(name).append("third");
    }
    first.prepare(false);
    std::atomic<bool> cancelled = false;
    auto committing = std::async(std::launch::async, [&] { second.commit(); });
    auto waiting = std::async(std::launch::async, [&] { third.prepare(cancelled); });
    CHECK(committing.wait_for(100ms) == std::future_status::timeout);
    cancelled = true;
    waiting.get();
    first.commit();
    committing.get();
    CHECK(read_file("a.nhdr") + read_file("a.raw") == "secondsecond");
    CHECK(listing() == "a.nhdr a.raw");
}

TEST_CASE("a run removes the hidden files of dead runs, and no others") {
    const InScratchFolder here;
    storage::Outputs live({.removes_leftovers = false});
    const fs::path in_use = live.name_for_others(live.create("live"));
    const fs::path dead = storage::hidden_name_in("."), recent = ".voxflow-0123456789abcdef-00000000";
    const fs::path old = ".voxflow-0123456789abcdef", own = ".voxflow-notes";
    for (const fs::path& path : {dead, recent, old, own, fs::path(".voxflow-lock")}) write_file(path, "half");
    for (const fs::path& path : {in_use, old, own}) fs::last_write_time(path, fs::file_time_type::clock::now() - 48h);
    write_file("g.json", graph("'a': {'op': 'box'}, 'b': {'op': 'write_mesh', 'in': 'a', 'path': 'a.ply'}"));
    REQUIRE(shell("voxflow run g.json").status == 0);
    live.commit();
    CHECK(listing() == fmt::format("{} {} a.ply g.json live", recent.string(), own.string()));
}

TEST_CASE("a run that is short of descriptors keeps its hidden files from other runs, until it is killed") {
    const InScratchFolder here;
    std::string nodes = "'a': {'op': 'noise', 'size': 1},";
    for (int index = 0; index < 100; ++index)
        nodes += fmt::format("'w{0}': {{'op': 'write_volume', 'in': 'a', 'path': 'out/{0}.raw'}},", index);
    write_file("g.json", graph(nodes + "'m': {'op': 'meddle', 'in': 'a', 'line': '${line}'},"
                                       "'last': {'op': 'write_volume', 'in': 'm', 'path': 'out/last.raw'}",
                               "'line': ''"));
    write_file("other.json", graph("'a': {'op': 'box'}, 'b': {'op': 'write_mesh', 'in': 'a', 'path': 'out/a.ply'}"));
    const std::string job = "mkdir -p out; ulimit -n 64; voxflow run g.json --threads 1 --plugin-path " BUILD_DIR
                            "/tests/probe --set line=";
    const std::string list_hidden = "find out -name .voxflow-\\* | grep .";
    CHECK(shell(fmt::format("{}'voxflow run other.json && {}'", job, list_hidden)).status == 0);
    CHECK(shell(job + "'kill -9 $PPID'; " + list_hidden).status == 0);
    CHECK(shell("voxflow run other.json; " + list_hidden).out == "");
}

} // namespace
} // namespace voxflow::test
