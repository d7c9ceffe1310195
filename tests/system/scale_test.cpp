#include "support/pipelines.hpp"
#include "system/mpirun.hpp"

#include <csignal>

namespace voxflow::test {
namespace {

// A sanitizer takes much memory of its own, so the peak then says nothing about the runner.
#ifdef VOXFLOW_SANITIZED
constexpr bool memory_is_ours = false;
#else
constexpr bool memory_is_ours = true;
#endif

/// Returns a figure of one rank from the report r.json.
double reported_figure(const char* name, std::size_t rank = 0) {
    return json_in("r.json").find("ranks")->get<Datum::List>().at(rank).find(name)->number().value();
}

/// Runs g.json, and returns what it says with the checksums of the files that it writes to out/.
std::string results_of(const std::string& launcher, const std::string& options = "") {
    const Outcome outcome =
        shell(launcher + " voxflow run g.json -q --report r.json " + options + " && cksum out/* && rm -r out");
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return outcome.out + outcome.err;
}

/// Saves as g.json a job on noise so fine that its runs of voxels and its surface each take more than the least memory
/// limit.
void save_fine_job() {
    write_file("g.json", graph(R"('a': {'op': 'noise', 'size': [512, 512, 320], 'period': 3},
        'b': {'op': 'threshold', 'in': 'a', 'min': 0}, 'c': {'op': 'components', 'in': 'b', 'min_voxels': 4},
        'd': {'op': 'write_table', 'in': 'c.table', 'path': 'out/a.csv'},
        'e': {'op': 'write_volume', 'in': 'c.mask', 'path': 'out/a.nrrd'},
        'f': {'op': 'crop', 'in': 'a', 'max': [511, 511, 23]}, 'g': {'op': 'marching_cubes', 'in': 'f', 'level': 0},
        'h': {'op': 'write_mesh', 'in': 'g', 'path': 'out/a.ply'})"));
}

TEST_CASE("a memory limit holds by spilling, changes no byte and leaves no file") {
    const InScratchFolder here;
    save_fine_job();
    const std::string plain = results_of("");
    CHECK(reported_figure("spilled_bytes") == 0);
    CHECK(reported_figure("peak_memory_bytes") > 120 << 20);
    CHECK(results_of("mkdir spill;", "--memory 80M --scratch spill") == plain);
    CHECK(reported_figure("spilled_bytes") > 0);
    if (memory_is_ours) CHECK(reported_figure("peak_memory_bytes") < 100 << 20);
    CHECK(std::filesystem::is_empty("spill"));
}

void save_stirring(std::string_view size, std::string_view more_nodes = "") {
    write_file("g.json",
               graph(fmt::format("'a': {{'op': 'noise', 'size': {}, 'start': -50}}, {}", size, more_nodes) +
                     "'b': {'op': 'stir', 'in': 'a'}, 'c': {'op': 'write_volume', 'in': 'b', 'path': 'out/a.nrrd'}"));
}

TEST_CASE("fields give the same samples and sums on any threads and ranks, and when they spill") {
    const InScratchFolder here;
    save_stirring("[200, 150, 400]");
    const std::string plain = results_of("", with_probe),
                      limited = fmt::format("{} --memory 64M --scratch spill", with_probe);
    CHECK(reported_figure("spilled_bytes") == 0);
    CHECK(results_of("mkdir spill;", limited) == plain);
    CHECK(reported_figure("spilled_bytes") > 40 << 20);
    CHECK(std::filesystem::is_empty("spill"));
    if (!has_mpi()) return;
    CHECK(results_of(mpirun(2), limited) == plain);
    CHECK(reported_figure("spilled_bytes", 1) > 0);
    CHECK(results_of(mpirun(5), fmt::format("{} --threads 2", with_probe)) == plain);
}

TEST_CASE("a field that runs out of room on disk, or is killed, leaves nothing behind") {
    const InScratchFolder here;
    const std::string run = fmt::format("voxflow run g.json {} --memory 64M --scratch spill", with_probe);
    std::filesystem::create_directory("spill");
    save_stirring("300");
    const Outcome full = shell("ulimit -f 4096; " + run);
    CHECK(full.status == 1);
    check_words(full.err, {"node \"b\"", "scratch file", "--scratch"});
    save_stirring("300", "'doom': {'op': 'doom'},");
    CHECK(shell("ulimit -f 4096; " + run + "; exit $?").status == 128 + SIGKILL);
    CHECK(listing() == "g.json spill");
    CHECK(std::filesystem::is_empty("spill"));
}

TEST_CASE("VDB and glTF files that are larger than the limit stream" * doctest::skip(!memory_is_ours)) {
    const InScratchFolder here;
    const auto peak_of = [](const std::string& nodes) {
        write_file("g.json", graph(nodes));
        CHECK(shell("voxflow run g.json --memory 128M --report r.json").status == 0);
        return reported_figure("peak_memory_bytes");
    };
    CHECK(peak_of("'a': {'op': 'noise', 'size': 384, 'period': 12}, 'b': {'op': 'write_volume', 'in': 'a', 'path': "
                  "'a.vdb'}") < 160 << 20);
    CHECK(peak_of("'a': {'op': 'read_volume', 'path': 'a.vdb'}, 'b': {'op': 'marching_cubes', 'in': 'a', 'level': 0},"
                  "'c': {'op': 'write_mesh', 'in': 'b', 'path': 'a.glb'}") < 160 << 20);
    for (const char* name : {"a.vdb", "a.glb"}) CHECK(std::filesystem::file_size(name) > 160 << 20);
}

TEST_CASE("a full scratch disk is a clear error") {
    const InScratchFolder here;
    write_file("g.json",
               graph(R"('a': {'op': 'noise', 'size': 512, 'period': 2}, 'b': {'op': 'threshold', 'in': 'a', 'min': 0},
        'c': {'op': 'components', 'in': 'b'}, 'd': {'op': 'write_table', 'in': 'c.table', 'path': 'a.csv'})"));
    write_file("a.csv", "earlier");
    const Outcome outcome = shell("ulimit -f 2000; voxflow run g.json --memory 64M --scratch .");
    CHECK(outcome.status == 1);
    check_words(outcome.err, {"node \"c\"", "--scratch"});
    CHECK(read_file("a.csv") == "earlier");
    CHECK(listing() == "a.csv g.json");
}

TEST_CASE("an operator that needs its whole input says how much that is") {
    const InScratchFolder here;
    write_file(
        "g.json",
        graph(R"('a': {'op': 'noise', 'size': 200, 'period': 4}, 'b': {'op': 'marching_cubes', 'in': 'a', 'level': 0},
        'c': {'op': 'repair', 'in': 'b'}, 'd': {'op': 'measure', 'in': 'c'})"));
    const Outcome outcome = shell("voxflow run g.json --memory 64M");
    CHECK(outcome.status == 1);
    check_words(outcome.err, {"node \"c\"", "would take about", "--memory"});
}

TEST_CASE("ranks share the bricks and give what one process gives" * doctest::skip(!has_mpi())) {
    const InScratchFolder here;
    write_file("g.json", graph(R"('rock': {'op': 'noise', 'size': [90, 100, 400], 'period': 9},
        'soft': {'op': 'smooth', 'in': 'rock'}, 'own': {'op': 'sum', 'in': ['soft', 'rock']},
        'levels': {'op': 'histogram', 'in': 'own'}, 'solid': {'op': 'threshold', 'in': 'own', 'min': {'$expr': 'levels.otsu - 0.5'}},
        'fill': {'op': 'fill_holes', 'in': 'solid'}, 'pores': {'op': 'components', 'in': 'fill.holes', 'connectivity': 26},
        'skin': {'op': 'marching_cubes', 'in': 'pores.mask', 'snap': 0.1}, 'half': {'op': 'slice', 'in': 'skin', 'origin': 99.3},
        'sdf': {'op': 'to_sdf', 'in': 'half', 'voxel_size': 2}, 'facts': {'op': 'measure', 'in': 'sdf'},
        'shape': {'op': 'measure', 'in': 'skin'},
        'a': {'op': 'write_table', 'in': 'pores.table', 'path': 'out/a.csv'}, 'b': {'op': 'write_volume', 'in': 'pores', 'path': 'out/a.nii.gz'},
        'c': {'op': 'write_mesh', 'in': 'skin', 'path': 'out/a.ply'}, 'd': {'op': 'write_mesh', 'in': 'half', 'path': 'out/a.obj'},
        'f': {'op': 'write_volume', 'in': 'pores', 'path': 'out/a.nhdr'}, 'g': {'op': 'write_volume', 'in': 'own', 'path': 'out/a.tif'},
        'h': {'op': 'write_mesh', 'in': 'half', 'path': 'out/b.ply'},
        'e': {'op': 'snapshot', 'in': 'pores', 'path': 'out/a.png', 'size': [90, 60]})"));
    const std::string alone = results_of("", with_probe);
    const double bricks = reported_figure("bricks");
    for (const int ranks : {2, 5}) {
        CHECK(results_of(mpirun(ranks), with_probe) == alone);
        for (int rank = 0; rank < ranks; ++rank) CHECK(reported_figure("bricks", std::size_t(rank)) < 0.8 * bricks);
    }
    for (int round = 0; round < 2; ++round)
        CHECK(results_of(mpirun(2), "--cache cache " + std::string(with_probe)) == alone);
}

TEST_CASE("one rank's failure ends all, with its message and no output" * doctest::skip(!has_mpi())) {
    const InScratchFolder here;
    write_file("g.json", graph(R"('box': {'op': 'box'}, 'early': {'op': 'write_mesh', 'in': 'box', 'path': 'a.ply'},
        'a': {'op': 'misbehave', 'how': 'throw at the top'}, 'b': {'op': 'measure', 'in': 'a'})"));
    const Outcome outcome = shell(mpirun(3) + " voxflow run g.json --report r.json " + with_probe);
    CHECK(outcome.status == 1);
    check_words(outcome.err, {"node \"a\"", "a bad brick"});
    CHECK(json_in("r.json").find("nodes")->find("a")->find("status")->text() == "failed");
    CHECK(listing() == "g.json r.json");
    CHECK(shell(mpirun(2) + " voxflow run none.json").status == 2);
}

TEST_CASE("a run without mpirun does not load MPI") {
    const InScratchFolder here;
    write_file("g.json", graph("'a': {'op': 'box'}, 'b': {'op': 'measure', 'in': 'a'}"));
    const std::string loaded = shell("LD_DEBUG=files voxflow run g.json 2>&1 | grep 'calling init'").out;
    check_words(loaded, {"libvoxflow"});
    for (const char* library : {"libmpi.so", "libvoxflow_mpi.so"}) CHECK(loaded.find(library) == std::string::npos);
}

} // namespace
} // namespace voxflow::test
