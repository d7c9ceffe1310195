#include "support/volume_files.hpp"
#include "system/mpirun.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("every type, lattice and unit comes back from an HDF5 file") {
    const InScratchFolder here;
    check_round_trips("a.h5", mirrored_directions);
    check_round_trips("a.hdf5", mirrored_directions, ", 'compress': true, 'grid': 'entry/scan'");
    run(converter("sample.nrrd", "a.h5", ", 'unit': 'nm'"));
    CHECK(loaded("a.h5", ", 'grid': 'data'").header == loaded("sample.nrrd", ", 'unit': 'nm'").header);
}

TEST_CASE("an HDF5 file has the same bytes at any time and on any ranks, and a full disk leaves it as it was") {
    const InScratchFolder here;
    write_file("g.json", graph("'a': {'op': 'noise', 'size': [70, 66, 300]},"
                               "'plain': {'op': 'write_volume', 'in': 'a', 'path': '${out}/a.h5', 'grid': 'in/a'},"
                               "'small': {'op': 'write_volume', 'in': 'a', 'path': '${out}/b.h5', 'compress': true}",
                               "'out': 'one'"));
    REQUIRE(shell("voxflow run g.json --threads 1").status == 0);
    CHECK(loaded("one/a.h5").samples == loaded("one/b.h5").samples);
    CHECK(shell("sleep 1; " + (has_mpi() ? mpirun(2) : "") + " voxflow run g.json --set out=two").status == 0);
    const Outcome full = shell("ulimit -f 20; voxflow run g.json");
    CHECK(full.status == 1);
    check_words(full.err, {".h5: cannot be written"});
    CHECK(shell("diff -r one two").status == 0);
}

TEST_CASE("a file that holds another dataset is not replaced") {
    const InScratchFolder here;
    write_sample_nrrd("in.nrrd", SampleType::int16, mirrored_directions);
    run(converter("in.nrrd", "a.h5", "", ", 'grid': 'entry/raw'"));
    const std::string before = read_file("a.h5");
    check_words(attempt(converter("a.h5", "a.h5", "", ", 'grid': 'mask'")).error, {"not replaced", "/entry/raw"});
    CHECK(read_file("a.h5") == before);
    run(converter("a.h5", "a.h5", "", ", 'grid': '/entry/raw'"));
}

} // namespace
} // namespace voxflow::test
