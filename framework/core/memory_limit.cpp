#include "core/memory_limit.hpp"

#include <fmt/core.h>

namespace voxflow::core {
namespace {

thread_local int unchecked_scopes = 0;

} // namespace

std::string past_limit_message(std::int64_t needed, std::int64_t limit) {
    return fmt::format("the run would take at least {:.3g} GiB, but the memory limit (--memory) is {:.3g} GiB; raise "
                       "that, or make the job smaller",
                       double(needed) / 0x1p30, double(limit) / 0x1p30);
}

UncheckedAllocations::UncheckedAllocations() { ++unchecked_scopes; }
UncheckedAllocations::~UncheckedAllocations() { --unchecked_scopes; }
bool UncheckedAllocations::are_on() { return unchecked_scopes > 0; }

} // namespace voxflow::core
