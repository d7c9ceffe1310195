#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>

/// These parallel loops know which node they serve: they report its progress, add to its time, and stop between steps
/// when the run is cancelled. They work outside a run too.
namespace voxflow {

/// Throws `Cancelled` if the run is being stopped. Call it at least every tenth of a second in long loops of your own.
void check_cancelled();

/// Throws, saying that `what` would take so many bytes, if that is more than the run's memory limit allows. A run that
/// outgrows its limit is stopped in any case; this call makes the refusal quick, and names its cause.
void require_memory(double bytes, std::string_view what);

/// Calls `step(i)` for each i below `count`, on all threads.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& step);

/// Calls `step(begin, end)` for ranges of at most `grain` that cover 0 to `count`, on all threads.
template <class Step>
void parallel_ranges(std::size_t count, std::size_t grain, Step&& step) {
    parallel_for((count + grain - 1) / grain,
                 [&](std::size_t index) { step(index * grain, std::min(count, (index + 1) * grain)); });
}

namespace detail {
void in_order(std::size_t count, const std::function<std::shared_ptr<void>(std::size_t)>& make,
              const std::function<void(void*)>& take);
} // namespace detail

/// Calls `make(i)` for each i below `count` on all threads, and `take(result)` one at a time in the order of i.
/// Only a few results exist at once.
template <class Make, class Take>
void in_order(std::size_t count, Make&& make, Take&& take) {
    using Result = decltype(make(std::size_t{}));
    detail::in_order(
        count, [&](std::size_t index) { return std::make_shared<Result>(make(index)); },
        [&](void* result) { take(std::move(*static_cast<Result*>(result))); });
}

} // namespace voxflow
