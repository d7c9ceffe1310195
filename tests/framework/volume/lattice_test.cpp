#include "support/support.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("lattices past the limits are refused") {
    check_words(error_of([] { checked_bounds({1e9, 1, 1}); }), {"limit"});
    check_words(error_of([] { checked_bounds(Vec3::all(1e7)); }), {"limit"});
    check_words(error_of([] { checked_bounds({9, 9, 9}, {0x1p30, 0, 0}); }), {"limit"});
    check_words(error_of([] { Lattice{{}, Affine::scaled({1, 0, 1})}.validate(); }), {"spacing"});
}

} // namespace
} // namespace voxflow::test
