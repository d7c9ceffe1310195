#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace voxflow {

/// Reports a failure that the user can act on. The message says what went wrong, where, and what to do.
class Error : public std::runtime_error {
public:
    template <class... Values>
    explicit Error(fmt::format_string<Values...> message, Values&&... values)
        : std::runtime_error(fmt::format(message, std::forward<Values>(values)...)) {}
};

/// Unwinds an operator when its run is stopped. Let it pass.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "cancelled"; }
};

} // namespace voxflow
