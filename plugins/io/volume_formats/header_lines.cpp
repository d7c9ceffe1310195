#include "io/volume_formats/header_lines.hpp"

#include <voxflow/core/error.hpp>

namespace voxflow::plugins::io {
namespace {

constexpr std::size_t max_text_bytes = 16 << 20;
constexpr std::string_view blanks = " \t\r", byte_order_mark = "\xef\xbb\xbf";

} // namespace

std::optional<std::string> HeaderLines::next() {
    if (stream_.peek() == EOF) return std::nullopt;
    std::string line;
    for (char letter = 0; stream_.get(letter);) {
        ++length_;
        if (length_ > max_text_bytes)
            throw Error("the header is longer than the limit of {} MiB", max_text_bytes >> 20);
        if (letter == '\n') break;
        line += letter;
    }
    ++number_;
    if (number_ == 1 && line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
    return std::string(trimmed(line));
}

std::vector<std::string> HeaderLines::rest() {
    std::vector<std::string> lines;
    while (auto line = next())
        if (!line->empty()) lines.push_back(std::move(*line));
    return lines;
}

std::string_view trimmed(std::string_view text) {
    text = text.substr(0, text.find_last_not_of(blanks) + 1);
    return text.substr(std::min(text.find_first_not_of(blanks), text.size()));
}

std::vector<std::string_view> words_of(std::string_view text) {
    std::vector<std::string_view> words;
    for (text = trimmed(text); !text.empty(); text = trimmed(text.substr(words.back().size())))
        words.push_back(text.substr(0, text.find_first_of(blanks)));
    return words;
}

} // namespace voxflow::plugins::io
