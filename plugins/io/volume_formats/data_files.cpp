#include "io/volume_formats/data_files.hpp"

#include "io/codecs/text_reader.hpp"

#include <fmt/printf.h>

namespace voxflow::plugins::io {
namespace {

bool is_int(std::int64_t number) { return std::in_range<int>(number); }

/// Returns whether the pattern has only one %, which starts a conversion of a whole number such as %d or %03d.
bool is_safe_pattern(std::string_view pattern) {
    const std::size_t percent = pattern.find('%'), letter = pattern.find_first_not_of("0123456789.", percent + 1);
    return percent == pattern.rfind('%') && letter < pattern.size() && letter - percent <= 4 &&
           std::string_view("diu").find(pattern[letter]) != std::string_view::npos;
}

struct NameAndNumbers {
    std::string_view name;
    std::vector<std::int64_t> numbers;
};

/// Parts a value that is not empty into a name, which may hold blanks, and up to four numbers at its end.
NameAndNumbers name_and_numbers(std::string_view value) {
    std::vector<std::string_view> words = words_of(value);
    std::vector<std::int64_t> numbers;
    while (words.size() > 1 && numbers.size() < 4) {
        const std::optional<std::int64_t> number = parse_integer(words.back());
        if (!number) break;
        numbers.insert(numbers.begin(), *number);
        words.pop_back();
    }
    return {{words.front().data(), words.back().data() + words.back().size()}, numbers};
}

DataFiles numbered(std::string_view pattern, const std::vector<std::int64_t>& numbers) {
    if (!is_safe_pattern(pattern))
        throw Error("the pattern of the data files must hold one conversion such as %d or %03d, and no other %");
    if (numbers.size() < 3)
        throw Error("the pattern of the data files must be followed by the first number, the last and the step");
    const std::int64_t first = numbers[0], last = numbers[1], step = numbers[2];
    if (!std::ranges::all_of(numbers, is_int) || step == 0 || (step > 0 ? last < first : last > first))
        throw Error("the numbers of the data files cannot go from {} to {} in steps of {}", first, last, step);
    const auto name = [format = std::string(pattern), first, step](std::uint64_t index) {
        return fmt::sprintf(format, int(first + std::int64_t(index) * step));
    };
    return {std::uint64_t((last - first) / step + 1), name, true,
            numbers.size() > 3 ? std::optional(numbers[3]) : std::nullopt};
}

DataFiles listed(const std::vector<std::string_view>& words, HeaderLines& lines) {
    std::optional<std::int64_t> axes;
    if (words.size() > 1) {
        // MetaImage writes the number with a letter, as in "2D".
        axes = parse_integer(words[1].substr(0, words[1].find_first_of("Dd")));
        if (!axes) throw Error("LIST may only be followed by the number of axes in each file");
    }
    const auto names = std::make_shared<std::vector<std::string>>(lines.rest());
    return {names->size(), [names](std::uint64_t index) { return names->at(index); }, true, axes};
}

} // namespace

DataFiles DataFiles::parse(std::string_view value, HeaderLines& lines) {
    const std::vector<std::string_view> words = words_of(value);
    if (words.empty()) throw Error("line {} names no data file", lines.number());
    if (words[0] == "SKIPLIST") throw Error("a SKIPLIST of data files is not supported; a LIST is");
    if (same_word(words[0], "LIST") && (words.size() == 1 || words[1].size() <= 2)) return listed(words, lines);
    const auto [pattern, numbers] = name_and_numbers(value);
    if (!numbers.empty() && pattern.find('%') != std::string_view::npos) return numbered(pattern, numbers);
    return {1, [name = std::string(value)](std::uint64_t) { return name; }};
}

void DataFiles::check_count(std::span<const std::uint64_t> sizes) const {
    if (!series) return;
    const std::int64_t all = std::ssize(sizes), inner = axes.value_or(all - 1);
    if (inner < 0 || inner > all) throw Error("each data file cannot hold {} axes of {}", inner, all);
    if (inner == all) {
        if (count == 0 || sizes.back() % count != 0)
            throw Error("{} data files cannot hold equal shares of {} slices", count, sizes.back());
        return;
    }
    double needed = 1;
    for (const std::uint64_t size : sizes.subspan(std::size_t(inner))) needed *= double(size);
    if (double(count) != needed)
        throw Error("the sizes call for {} data files, but the header names {}", needed, count);
}

bool is_pattern_without_step(std::string_view value) {
    if (value.find('%') == std::string_view::npos) return false;
    const auto [pattern, numbers] = name_and_numbers(value);
    return is_safe_pattern(pattern) && numbers.size() < 3;
}

std::string with_whole_range(std::string_view value, std::int64_t count) {
    const auto [pattern, numbers] = name_and_numbers(value);
    if (!std::ranges::all_of(numbers, is_int)) throw Error("the numbers of the data files are too large");
    const std::int64_t first = numbers.empty() ? 1 : numbers[0];
    const std::int64_t last = numbers.size() < 2 ? first + count - 1 : numbers[1];
    const std::int64_t step = count > 1 ? (last - first) / (count - 1) : 1;
    if (first + step * (count - 1) != last)
        throw Error("{} data files cannot be evenly numbered from {} to {}; give the step too", count, first, last);
    return fmt::format("{} {} {} {}", pattern, first, last, step);
}

} // namespace voxflow::plugins::io
