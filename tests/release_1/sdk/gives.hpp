#pragma once

#include <type_traits>

namespace release_1 {

/// Compiles only if the argument has the expected type. Where a value is expected, a reference to one will do.
template <class Expected, class Actual>
void gives(Actual&& /*result*/) {
    using Found = std::conditional_t<std::is_reference_v<Expected>, Actual, std::remove_cvref_t<Actual>>;
    static_assert(std::is_same_v<Expected, Found>);
}

} // namespace release_1
