#pragma once

#include <cstdint>
#include <new>
#include <string>

namespace voxflow::core {

/// Refuses an allocation that would take a run past its memory limit.
class PastMemoryLimit : public std::bad_alloc {
public:
    explicit PastMemoryLimit(std::string message) : message_(std::move(message)) {}
    const char* what() const noexcept override { return message_.c_str(); }

private:
    std::string message_;
};

/// Tells the user that a run needs so many bytes, and what to do.
std::string past_limit_message(std::int64_t needed, std::int64_t limit);

/// While one of these lives, the thread's allocations are not checked against the limit. A check may spill, so the code
/// that spills must not cause one.
class UncheckedAllocations {
public:
    UncheckedAllocations();
    UncheckedAllocations(const UncheckedAllocations&) = delete;
    UncheckedAllocations& operator=(const UncheckedAllocations&) = delete;
    ~UncheckedAllocations();

    static bool are_on();
};

} // namespace voxflow::core
