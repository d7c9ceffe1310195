#include "system/mpirun.hpp"

namespace voxflow::test {
namespace {

/// The watershed has coarse heights, so that its plateaus and basins reach across many pieces.
std::string parted_three_ways(std::string_view size) {
    return graph(fmt::format("'rock': {{'op': 'noise', 'size': {}, 'period': 20, 'start': -40}},", size) + R"(
        'pores': {'op': 'threshold', 'in': 'rock', 'min': -0.1},
        'a': {'op': 'separate', 'in': 'pores'},
        'steps': {'op': 'calculate', 'in': 'rock', 'expression': 'floor(4 * a)'},
        'few': {'op': 'calculate', 'in': 'a', 'expression': 'a < 9 ? a : 0'},
        'b': {'op': 'watershed', 'in': {'height': 'steps', 'markers': 'few'}},
        'seeds': {'op': 'phyllotaxis', 'count': 40},
        'c': {'op': 'voronoi', 'in': {'mask': 'pores', 'points': 'seeds'}},
        'all': {'op': 'calculate', 'in': ['a', 'b', 'c'], 'expression': '1000 * a + 100 * b + c'},
        'volume': {'op': 'write_volume', 'in': 'all', 'path': 'out.nrrd'},
        'table': {'op': 'write_table', 'in': 'a.table', 'path': 'out.csv'})");
}

std::string checksums_of_parts(const std::string& launcher, const std::string& options) {
    const Outcome outcome =
        shell(launcher + " voxflow run g.json -q --report r.json " + options + " && cksum out.* && rm out.*");
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return outcome.out;
}

TEST_CASE("parts have the same bytes on several ranks" * doctest::skip(!has_mpi())) {
    const InScratchFolder here;
    for (const std::string_view size : {"[60, 50, 200]", "[700, 500, 1]"}) {
        CAPTURE(size);
        write_file("g.json", parted_three_ways(size));
        CHECK(checksums_of_parts(mpirun(3), "--threads 1") == checksums_of_parts("", "--threads 3"));
    }
}

TEST_CASE("parts have the same bytes when they spill") {
    const InScratchFolder here;
    write_file("g.json", parted_three_ways("[200, 160, 160]"));
    const std::string plain = checksums_of_parts("", "");
    CHECK(checksums_of_parts("", "--memory 64M --threads 2") == plain);
    CHECK(json_in("r.json").find("ranks")->get<Datum::List>().at(0).find("spilled_bytes")->number() > 0);
}

} // namespace
} // namespace voxflow::test
