#include "support/support.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>

namespace voxflow::test {
namespace {

TEST_CASE("results arrive in order, and an error ends the loop") {
    std::size_t next = 0;
    in_order(
        5000, [](std::size_t index) { return index; }, [&](std::size_t index) { next += index == next ? 1 : 0; });
    CHECK(next == 5000);
    CHECK(error_of([] {
              parallel_for(1000, [](std::size_t index) {
                  if (index == 77) throw Error("late");
              });
          }) == "late");
}

} // namespace
} // namespace voxflow::test
