#include "distributed/givens.hpp"

#include <voxflow/core/serialise.hpp>

#include <algorithm>
#include <map>

namespace voxflow::distributed {
namespace {

using GivenValues = std::map<std::string, std::string>;

GivenValues values_of(const Givens& givens) {
    GivenValues values;
    for (const Given& given : givens) values[given.what] = given.value;
    return values;
}

std::string value_in(const GivenValues& values, const std::string& what) {
    const auto found = values.find(what);
    return found != values.end() ? found->second : "absent";
}

/// Cuts a long value down to the part round the place at which it departs from another.
std::string part_that_differs(const std::string& value, const std::string& other) {
    constexpr std::size_t longest = 120;
    if (value.size() <= longest) return value;
    const auto departure = std::size_t(std::ranges::mismatch(value, other).in1 - value.begin());
    const auto start_of_letter = [&](std::size_t at) {
        while (at < value.size() && (value[at] & 0xc0) == 0x80) ++at;
        return std::min(at, value.size());
    };
    const std::size_t begin = start_of_letter(departure - std::min(departure, longest / 2));
    const std::size_t end = start_of_letter(begin + longest);
    return (begin > 0 ? "..." : "") + value.substr(begin, end - begin) + (end < value.size() ? "..." : "");
}

} // namespace

std::string first_difference(const std::vector<std::string>& givens_of_ranks) {
    const auto first = from_bytes<Givens>(givens_of_ranks.front());
    const GivenValues first_values = values_of(first);
    for (std::size_t rank = 1; rank < givens_of_ranks.size(); ++rank) {
        const auto other = from_bytes<Givens>(givens_of_ranks[rank]);
        const GivenValues other_values = values_of(other);
        for (const Givens* givens : {&first, &other})
            for (const Given& given : *givens) {
                const std::string a = value_in(first_values, given.what), b = value_in(other_values, given.what);
                if (a == b) continue;
                return fmt::format("{} is {} on rank 0, but {} on rank {}", given.what, part_that_differs(a, b),
                                   part_that_differs(b, a), rank);
            }
    }
    return {};
}

std::string difference_among(Ranks& ranks, const Givens& own) {
    const std::string bytes = to_bytes(own);
    const std::vector<std::int64_t> hashes = ranks.exchange(std::int64_t(std::hash<std::string>()(bytes)));
    if (std::ranges::min(hashes) == std::ranges::max(hashes)) return {};
    const std::string difference = first_difference(exchange_texts(ranks, bytes));
    if (difference.empty()) return {};
    return fmt::format("the ranks were given different things: {}; start them all alike, or give --alone if each has a "
                       "job of its own",
                       difference);
}

} // namespace voxflow::distributed
