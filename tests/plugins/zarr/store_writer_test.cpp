#include "support/volume_files.hpp"
#include "system/mpirun.hpp"

namespace voxflow::test {
namespace {

constexpr std::string_view noise_to_store =
    "'a': {'op': 'noise', 'size': [70, 66, 130], 'seed': '${seed}'},"
    "'out': {'op': 'write_volume', 'in': 'a', 'path': '${out}', 'levels': 3},"
    "'m': {'op': 'meddle', 'in': 'a', 'line': '${line}'}, 'last': {'op': 'measure', 'in': 'm'}";

void write_noise_job() { write_file("g.json", graph(noise_to_store, "'seed': 1, 'out': 'a.zarr', 'line': 'true'")); }

TEST_CASE("every type and lattice comes back from a store, with a warning where OME cannot hold it") {
    const InScratchFolder here;
    check_round_trips("a.zarr", "(0.3,0,0) (0,0.7,0) (0,0,2.5)");
    write_sample_nrrd("in.nrrd", SampleType::int16, mirrored_directions);
    const runtime::Report report = run(converter("in.nrrd", "a.zarr/", ", 'unit': 'um'", ", 'levels': 2"));
    check_words(report.node("out").warnings.at(0), {"a.zarr", "turned or mirrored"});
    CHECK(loaded("a.zarr").header == loaded("in.nrrd", ", 'unit': 'um'").header);
    const Loaded coarse = loaded("a.zarr", ", 'level': 1");
    check_words(coarse.header, {"sizes: 3 2 2"});
    CHECK(coarse.lies_at({{{0.6, 0.8, 0}, {1.6, -1.2, 0}, {0, 0, 5}, {5.55, -6.1, 8.25}}}));
    CHECK(loaded("a.zarr/1").header == coarse.header);
    check_words(faults_in(converter("in.nrrd", "b.nrrd", "", ", 'levels': 2")), {"b.nrrd", "one resolution"});
    check_words(faults_in(converter("in.nrrd", "b.nrrd", ", 'level': 1")), {"in.nrrd", "no level 1"});
}

TEST_CASE("a sparse volume gives only the chunks that hold something, at each level") {
    const InScratchFolder here;
    std::filesystem::create_directory("in.zarr");
    write_file("in.zarr/.zarray", R"({"zarr_format": 2, "shape": [90000, 90000, 90000], "chunks": [2, 2, 2],
                                      "dtype": "|u1", "order": "C", "fill_value": 0})");
    write_file("in.zarr/32000.64.0", "aaaacccc");
    run(converter("in.zarr", "a.zarr", "", ", 'levels': 2"));
    CHECK(shell("find a.zarr -type f -not -name zarr.json | sort").out == "a.zarr/0/c/1000/2/0\na.zarr/1/c/500/1/0\n");
    run(graph("'in': {'op': 'read_volume', 'path': 'a.zarr', 'level': 1},"
              "'part': {'op': 'crop', 'in': 'in', 'min': [0, 64, 32000], 'max': [1, 64, 32000]},"
              "'out': {'op': 'write_volume', 'in': 'part', 'path': 'part.raw'}"));
    CHECK(read_file("part.raw") == std::string("b\0", 2));
}

TEST_CASE("a store replaces only a store that holds nothing else") {
    const InScratchFolder here;
    write_sample_nrrd("in.nrrd", SampleType::uint8, "(1,0,0) (0,1,0) (0,0,1)");
    run(converter("in.nrrd", "a.zarr", "", ", 'levels': 2"));
    for (const std::string foreign : {"thesis.txt", "2024", "0/c/0/0/notes"}) {
        write_file("a.zarr/" + foreign, "text");
        check_words(attempt(converter("in.nrrd", "a.zarr")).error, {"a.zarr: is not replaced", foreign});
        std::filesystem::remove("a.zarr/" + foreign);
    }
    run(converter("a.zarr", "a.zarr"));
    CHECK(shell("ls a.zarr").out == "0\nzarr.json\n");
    CHECK(loaded("a.zarr").samples == loaded("in.nrrd").samples);
}

TEST_CASE("a full disk or a kill leaves the earlier store, and the next run removes what is left") {
    const InScratchFolder here;
    write_noise_job();
    const std::string job = fmt::format("voxflow run g.json --threads 1 {}", with_probe);
    REQUIRE(shell(job + " && cp -r a.zarr earlier").status == 0);
    const Outcome full = shell("ulimit -f 20; " + job + " --set seed=2");
    check_words(full.err, {"a.zarr", "cannot be written"});
    CHECK(listing() == "a.zarr earlier g.json");
    CHECK(shell(job + " --set seed=2 --set line='kill -9 $PPID'; ls -d .voxflow-*/new/2").status == 0);
    CHECK(shell("diff -r a.zarr earlier").status == 0);
    CHECK(shell(job + " --set seed=2 && ! diff -r a.zarr earlier").status == 0);
    CHECK(listing() == "a.zarr earlier g.json");
}

TEST_CASE("ranks write the same store as one thread does, and refuse copies of an input that differ") {
    if (!has_mpi()) return;
    const InScratchFolder here;
    write_noise_job();
    const std::string job = fmt::format("voxflow run g.json {}", with_probe);
    REQUIRE(shell(job + " --threads 1 --set out=alone.zarr").status == 0);
    CHECK(shell(mpirun(3) + " " + job + " && diff -r a.zarr alone.zarr").status == 0);
    CHECK(listing() == "a.zarr alone.zarr g.json");
    write_file("copy.json", converter("a.zarr", "out.raw"));
    REQUIRE(shell("mkdir other && cp -r a.zarr copy.json other && rm other/a.zarr/0/c/2/0/0").status == 0);
    const Outcome differing = shell(mpirun(1) + " voxflow run copy.json : -n 1 -wdir $PWD/other voxflow run copy.json");
    check_words(differing.err, {"the ranks see different files", "a.zarr"});
}

} // namespace
} // namespace voxflow::test
