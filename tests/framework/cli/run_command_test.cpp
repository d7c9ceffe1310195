#include "support/pipelines.hpp"

#include <csignal>
#include <thread>

#include <spawn.h>
#include <sys/wait.h>

namespace voxflow::test {
namespace {

using graph::Document;

/// Starts the runner on a node that stalls, sends it a signal once it has, and returns how it ended.
int stall_and_signal(bool listens, int signal) {
    write_file("g.json", graph(fmt::format("'s': {{'op': 'stall', 'path': 'out.txt', 'listens': {}}}", listens)));
    write_file("log", "");
    std::string sh = "sh", option = "-c";
    std::string line =
        "exec '" BUILD_DIR "/bin/voxflow' run g.json --report r.json --plugin-path '" BUILD_DIR "/tests/probe' 2>>log";
    const std::array<char*, 4> words{sh.data(), option.data(), line.data(), nullptr};
    pid_t child = 0;
    REQUIRE(posix_spawnp(&child, "sh", nullptr, nullptr, words.data(), environ) == 0);
    for (int tries = 0; tries < 3000 && read_file("log").empty(); ++tries)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    kill(child, signal);
    int status = 0;
    waitpid(child, &status, 0);
    return status;
}

TEST_CASE("an interrupted run leaves only its report, even if its operator does not listen") {
    for (const bool listens : {true, false}) {
        const InScratchFolder here;
        const int status = stall_and_signal(listens, SIGINT);
        CHECK((WIFEXITED(status) && WEXITSTATUS(status) == 130));
        CHECK(listing() == "g.json log r.json");
        CHECK(json_in("r.json").find("status")->text() == "interrupted");
    }
}

TEST_CASE("a killed run leaves the earlier file") {
    const InScratchFolder here;
    write_file("out.txt", "earlier");
    const int status = stall_and_signal(true, SIGKILL);
    CHECK(WIFSIGNALED(status));
    CHECK(read_file("out.txt") == "earlier");
    CHECK(!std::filesystem::exists("r.json"));
}

TEST_CASE("an interrupt ends the wait for a pipe's reader") {
    const InScratchFolder here;
    write_file("g.json",
               graph("'a': {'op': 'noise', 'size': 2}, 'b': {'op': 'write_volume', 'in': 'a', 'path': 'pipe.raw'}"));
    CHECK(shell("mkfifo pipe.raw; timeout --preserve-status -s INT -k 20 1 voxflow run g.json").status == 130);
}

TEST_CASE("bad usage") {
    const InScratchFolder here;
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "voxflow run GRAPH"},
        {"rnu x", "\"run\""},
        {"run", "needs a pipeline"},
        {"run demo --thread 2", "--threads"},
        {"run demo --threads 0", "--threads"},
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

TEST_CASE("results go to standard output, and the report is written after a failure too") {
    const InScratchFolder here;
    write_file("g.json", graph("'p': {'op': 'print', 'values': {'b': {'$expr': '1 / 4'}, 'a': 'x\\ny'}}"));
    const Outcome quiet = shell("voxflow run - --quiet --report new/r.json < g.json");
    CHECK(quiet.status == 0);
    CHECK(quiet.out == "b: 0.25\na: \"x\\ny\"\n");
    CHECK(quiet.err == "");
    CHECK(json_in("new/r.json").find("nodes")->find("p")->find("facts")->json() == R"({"b": 0.25, "a": "x\ny"})");

    CHECK(shell("voxflow run porosity --set scan=none.nrrd --report r.json").status == 1);
    const Datum report = json_in("r.json");
    CHECK(report.find("status")->text() == "failed");
    CHECK(report.find("nodes")->find("read")->find("status")->text() == "failed");
    CHECK(report.find("ranks")->get<Datum::List>().size() == 1);
}

TEST_CASE("a file that cannot grow is an error") {
    const InScratchFolder here;
    for (const std::string name : {"a.nrrd", "a.raw.gz", "a.vdb"}) {
        write_file(
            "g.json",
            graph("'a': {'op': 'noise', 'size': 64}, 'b': {'op': 'write_volume', 'in': 'a', 'path': '" + name + "'}"));
        const Outcome outcome = shell("ulimit -f 64; voxflow run g.json");
        CHECK(outcome.status == 1);
        check_words(outcome.err, {name, "cannot be written"});
        CHECK(listing() == "g.json");
    }
}

TEST_CASE("operators explain themselves, and plugins are never taken from the current folder") {
    const InScratchFolder here;
    check_words(shell("voxflow ops components").out, {"min_voxels", "default 1", "one of 6 18 26", "count"});
    const Datum all = Document::parse(shell("voxflow ops --json").out, "").root();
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
