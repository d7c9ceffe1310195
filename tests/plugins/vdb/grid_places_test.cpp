#include "vdb/grid_places.hpp"

#include "support/support.hpp"

namespace voxflow::test {
namespace {

using plugins::vdb::places_among;
using Places = std::vector<std::size_t>;

TEST_CASE("a grid takes the place of its source, or else of the first with its name, or else comes last") {
    const std::vector<std::string> kept{"density", "density", "vel", ""};
    CHECK(places_among(kept, {{"density", 1}, {"density", 0}}) == Places{1, 0});
    CHECK(places_among(kept, {{"heat"}, {"density"}, {"", 3}, {""}}) == Places{4, 0, 3, 5});
    CHECK(places_among(kept, {{"wind", 2, true}}) == Places{2});
    CHECK(places_among(kept, {{"copy", 2, true}, {"vel", 2, true}}) == Places{4, 2});
}

TEST_CASE("a result with a name of its own leaves its source in the file") {
    const std::vector<std::string> kept{"density", "vel"};
    CHECK(places_among(kept, {{"speed", 1}}) == Places{2});
    CHECK(places_among(kept, {{"density", 1}}) == Places{0});
}

TEST_CASE("no name is repeated that was not before") {
    const std::vector<std::string> kept{"density", "vel"};
    check_words(error_of([&] { places_among({}, {{"a"}, {"a"}}); }), {"\"a\"", "twice", "names"});
    check_words(error_of([&] { places_among(kept, {{"vel", 1}, {"vel", 1}}); }), {"\"vel\""});
    check_words(error_of([&] { places_among(kept, {{"vel", 0, true}}); }), {"\"vel\""});
    CHECK(places_among(kept, {{"vel", 0, true}, {"density", 1, true}}) == Places{0, 1});
}

} // namespace
} // namespace voxflow::test
