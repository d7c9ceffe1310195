#pragma once

#include "distributed/ranks.hpp"

#include <tuple>

namespace voxflow::distributed {

/// Holds one thing that all ranks must have been given alike, in words for the user.
struct Given {
    std::string what, value;

    auto fields() { return std::tie(what, value); }
};
using Givens = std::vector<Given>;

/// Takes the givens of each rank as bytes. Returns a sentence on the first that some rank has otherwise than the first
/// rank, or an empty text. Their order does not count.
std::string first_difference(const std::vector<std::string>& givens_of_ranks);

/// Compares the givens of all ranks, before or after a run. Returns the same message on all of them, which is empty if
/// they agree.
std::string difference_among(Ranks& ranks, const Givens& own);

} // namespace voxflow::distributed
