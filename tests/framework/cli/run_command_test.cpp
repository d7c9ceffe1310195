#include "support/pipelines.hpp"

#include <csignal>
#include <thread>

#include <spawn.h>
#include <sys/wait.h>

namespace voxflow::test {
namespace {

// ThreadSanitizer holds a signal back until its thread calls the C library, which a blocked thread never does.
#ifdef __SANITIZE_THREAD__
constexpr bool signals_are_held_back = true;
#else
constexpr bool signals_are_held_back = false;
#endif

/// Starts the runner on a node that stalls, sends it a signal once it has stalled, and returns its wait status.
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

TEST_CASE("an interrupted run leaves only its report, even if its operator does not listen" *
          doctest::skip(signals_are_held_back)) {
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

TEST_CASE("an interrupt ends the wait for a pipe's reader" * doctest::skip(signals_are_held_back)) {
    const InScratchFolder here;
    write_file("g.json",
               graph("'a': {'op': 'noise', 'size': 2}, 'b': {'op': 'write_volume', 'in': 'a', 'path': 'pipe.raw'}"));
    CHECK(shell("mkfifo pipe.raw; timeout --preserve-status -s INT -k 20 1 voxflow run g.json").status == 130);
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

} // namespace
} // namespace voxflow::test
