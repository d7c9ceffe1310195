#include "support/pipelines.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/storage/store.hpp>

#include <atomic>

namespace voxflow::test {
namespace {

TEST_CASE("a store makes each entry once, and then lets go of its inputs") {
    auto calls = std::make_shared<std::atomic<int>>(0);
    const Store<std::size_t> squares(50, [calls](std::size_t index) {
        ++*calls;
        return index * index;
    });
    std::atomic<std::size_t> sum = 0;
    parallel_for(500, [&](std::size_t index) { sum += *squares[index % 50]; });
    CHECK(sum == 404250);
    CHECK(*calls == 50);
    CHECK(calls.use_count() == 1);
}

TEST_CASE("threads that read a store under a tight limit get each entry whole, from memory or from disk") {
    const runtime::Report report =
        run_with(graph("'a': {'op': 'hoard', 'entries': 2000}"), {.threads = 4, .memory = 384 << 20});
    CHECK(number(report, "a.wrong") == 0);
    CHECK(number(report, "a.made") == 2000);
    CHECK(report.ranks.front().spilled_bytes > 0);
}

} // namespace
} // namespace voxflow::test
