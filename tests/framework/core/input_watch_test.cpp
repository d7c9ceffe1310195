#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

/// Runs a reader, then a line of shell, and then writes what was read to out.raw.
runtime::Report attempt_with_meddling(const std::string& reader, const std::string& line) {
    return attempt(graph(fmt::format("'read': {{{}}}, 'meddle': {{'op': 'meddle', 'in': 'read', 'line': '{}'}},"
                                     "'out': {{'op': 'write_volume', 'in': 'meddle', 'path': 'out.raw'}}",
                                     reader, line)));
}

/// Writes the input, and another file of its size and time. That time lies far back, so that any write shows.
void write_input_and_other() {
    write_file("in.raw", std::string(1'000'000, 'a'));
    write_file("other", std::string(1'000'000, 'b'));
    REQUIRE(shell("touch -d 2001-01-01 in.raw other; chmod 644 in.raw").status == 0);
}

constexpr const char* raw_reader = "'op': 'read_volume', 'path': 'in.raw', 'size': 100, 'type': 'uint8'";

TEST_CASE("an input that changes during a run fails it, however the reader got at the file") {
    for (const char* reader : {raw_reader, "'op': 'peek', 'path': 'in.raw'", "'op': 'peek', 'named': 'in.raw'",
                               "'op': 'peek', 'opened': 'in.raw'"})
        for (const char* line : {"printf b | dd of=in.raw conv=notrunc status=none", "cp -p other in.raw",
                                 "truncate -s 10 in.raw", "echo >> in.raw", "mv other in.raw"}) {
            INFO(fmt::format("{} with {}", reader, line));
            const InScratchFolder here;
            write_input_and_other();
            const runtime::Report report = attempt_with_meddling(reader, line);
            CHECK(report.status == runtime::Report::Status::failed);
            check_words(report.error, {"in.raw: the file was", "during the run"});
            CHECK(!std::filesystem::exists("out.raw"));
        }
}

TEST_CASE("a named input must stay, but a reader may remove a file that it has only opened") {
    const InScratchFolder here;
    write_input_and_other();
    check_words(attempt_with_meddling(raw_reader, "rm in.raw").error, {"node \"read\"", "in.raw", "removed"});
    CHECK(attempt_with_meddling("'op': 'peek', 'opened': 'other'", "rm other").error == "");
}

TEST_CASE("a data file that is opened again for each brick must be the same file each time") {
    const InScratchFolder here;
    write_input_and_other();
    write_file("in.nhdr", "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 1000 1000 2\nencoding: raw\n"
                          "data file: LIST\nin.raw\nother\n");
    const runtime::Report report = attempt_with_meddling("'op': 'read_volume', 'path': 'in.nhdr'",
                                                         "mv in.raw aside; mv other in.raw; mv aside other");
    check_words(report.error, {"in.raw: the file was replaced"});
}

TEST_CASE("new permissions and new links are no change") {
    for (const char* line : {"chmod 600 in.raw", "ln in.raw link", "cat in.raw > copy"}) {
        const InScratchFolder here;
        write_input_and_other();
        const runtime::Report report = attempt_with_meddling(raw_reader, line);
        CHECK(report.error == "");
        CHECK(report.node("read").warnings.empty());
        CHECK(read_file("out.raw") == read_file("in.raw"));
    }
}

TEST_CASE("a change that hides behind the old time and between the places that are compared gets a warning") {
    const InScratchFolder here;
    write_input_and_other();
    // The pause outlasts a tick of the file system's clock.
    const runtime::Report report = attempt_with_meddling(
        raw_reader, "sleep 0.02; printf b | dd of=in.raw conv=notrunc status=none; touch -r other in.raw");
    REQUIRE(report.node("read").warnings.size() == 1);
    check_words(report.node("read").warnings.front(), {"in.raw", "touched"});
}

} // namespace
} // namespace voxflow::test
