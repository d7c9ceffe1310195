#include "mrc/mrc_header.hpp"
#include "support/volume_files.hpp"

#include <voxflow/core/serialise.hpp>

namespace voxflow::test {
namespace {

plugins::mrc::MrcHeader written_header() { return from_bytes<plugins::mrc::MrcHeader>(read_file("a.mrc")); }

TEST_CASE("the header has the statistics of all slabs, without NaN") {
    const InScratchFolder here;
    std::vector<float> samples(3 << 18, 1e6F);
    std::fill(samples.begin(), samples.begin() + (1 << 18), 1e6F + 3);
    for (std::size_t slab = 0; slab < 3; ++slab) samples[slab << 18] = NAN;
    write_file("a.raw", packed(samples));
    run(converter("a.raw", "a.mrc", ", 'size': [512, 512, 3], 'type': 'float'"));
    const auto header = written_header();
    CHECK(header.least == 1e6F);
    CHECK(header.greatest == 1e6F + 3);
    CHECK(header.mean == 1e6F + 1);
    CHECK(header.deviation == Approx(std::sqrt(2)));
    CHECK(bool(loaded("a.mrc").samples == packed(samples)));
}

TEST_CASE("swapped and slanted axes come back, and turned ones get a warning") {
    const InScratchFolder here;
    write_sample_nrrd("a.nrrd", SampleType::int16, "(0.5,0.25,2) (3,0,0) (1,1,0)");
    CHECK(run(converter("a.nrrd", "a.mrc")).node("out").warnings.empty());
    CHECK(loaded("a.mrc").lies_at(loaded("a.nrrd").vectors()));
    CHECK(loaded("a.mrc").samples == loaded("a.nrrd").samples);
    write_sample_nrrd("a.nrrd", SampleType::int16, mirrored_directions);
    check_words(run(converter("a.nrrd", "a.mrc")).node("out").warnings.at(0), {"turned or mirrored"});
}

TEST_CASE("lengths become angstroms, and rounded samples get a warning") {
    const InScratchFolder here;
    write_file("a.raw", packed<double>({-1, 0.5}));
    const std::string reading = ", 'size': [2, 1, 1], 'type': 'double', 'unit': 'nm', 'kind': 'sdf'";
    CHECK(run(converter("a.raw", "a.mrc", reading)).node("out").warnings.empty());
    CHECK(written_header().cell_lengths[0] == 20);
    CHECK(loaded("a.mrc").samples == packed<float>({-10, 5}));
    write_file("a.raw", packed<double>({-1, 0.1}));
    check_words(run(converter("a.raw", "a.mrc", reading)).node("out").warnings.at(0), {"rounded"});
}

} // namespace
} // namespace voxflow::test
