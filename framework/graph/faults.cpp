#include "graph/faults.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace voxflow::graph {
namespace {

/// Counts the insertions, deletions, changes and swaps of neighbours that turn one word into the other. Letter case is
/// ignored. Entry (i, j) of the table is the distance between the first i letters of `a` and the first j of `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    const auto same = [&](std::size_t i, std::size_t j) {
        return std::tolower(static_cast<unsigned char>(a[i - 1])) == std::tolower(static_cast<unsigned char>(b[j - 1]));
    };
    const std::size_t width = b.size() + 1;
    std::vector<std::size_t> table((a.size() + 1) * width);
    const auto at = [&](std::size_t i, std::size_t j) -> std::size_t& { return table[i * width + j]; };
    for (std::size_t i = 0; i <= a.size(); ++i)
        for (std::size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                at(i, j) = i + j;
                continue;
            }
            at(i, j) = std::min({at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + (same(i, j) ? 0 : 1)});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) at(i, j) = std::min(at(i, j), at(i - 2, j - 2) + 1);
        }
    return table.back();
}

} // namespace

void Faults::throw_if_any() {
    if (faults_->empty()) return;
    std::ranges::stable_sort(*faults_, {}, [&](const Fault& fault) {
        return std::tuple(fault.file != file_, std::string_view(fault.file), fault.line);
    });
    std::string text;
    for (const auto& [file, line, message] : *faults_)
        text += (text.empty() ? "" : "\n") + located(file, line, message);
    throw GraphError(text);
}

std::string located(std::string_view file, int line, std::string_view message) {
    return line > 0 ? fmt::format("{}:{}: {}", file, line, message) : fmt::format("{}: {}", file, message);
}

std::string suggestion(std::string_view word, std::span<const std::string> candidates) {
    // These limits keep a file that is full of faults quick to check.
    constexpr std::size_t longest_word = 64, most_candidates = 1000;
    if (word.size() > longest_word) return {};
    const std::string* best = nullptr;
    // A candidate is close if it differs in at most one letter or a third of the letters.
    std::size_t least = std::max<std::size_t>(1, word.size() / 3) + 1;
    for (const std::string& candidate : candidates.first(std::min(candidates.size(), most_candidates))) {
        if (candidate.size() >= word.size() + least || word.size() >= candidate.size() + least) continue;
        if (const std::size_t distance = edit_distance(word, candidate); distance < least) {
            least = distance;
            best = &candidate;
        }
    }
    return best != nullptr ? fmt::format("; did you mean \"{}\"?", *best) : std::string();
}

std::string suggestion_or_list(std::string_view word, std::span<const std::string> candidates) {
    constexpr std::size_t longest_list = 20;
    std::string close = suggestion(word, candidates);
    if (!close.empty() || candidates.size() > longest_list) return close;
    return candidates.empty() ? "; it has none" : fmt::format("; it has \"{}\"", fmt::join(candidates, "\", \""));
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 200;
    return text.size() <= longest ? std::string(text) : std::string(text.substr(0, longest)) + "...";
}

} // namespace voxflow::graph
