#include "io/mesh_formats/xyz_cells.hpp"

#include "io/codecs/text_reader.hpp"

#include <charconv>
#include <utility>

namespace voxflow::plugins::io {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v'; }
bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Tells whether a text has a digit, and else only these characters.
bool is_digits_and(std::string_view text, std::string_view others) {
    return std::ranges::any_of(text, is_digit) && std::ranges::all_of(text, [&](char letter) {
               return is_digit(letter) || others.find(letter) != std::string_view::npos;
           });
}

/// Returns the words between blanks.
std::vector<std::string_view> blank_parted(std::string_view text) {
    std::vector<std::string_view> words;
    for (text = stripped(text); !text.empty(); text = stripped(text.substr(words.back().size())))
        words.push_back(text.substr(0, text.find_first_of(" \t\f\v")));
    return words;
}

/// Returns the first word of a text, which ends at any delimiter.
std::string_view first_word(std::string_view text) { return text.substr(0, text.find_first_of(" \t,;")); }

/// Tells whether a # starts a comment, given what stands before it in its cell, and the line from it on.
bool starts_comment(std::string_view before, std::string_view from_mark) {
    if (before.empty()) return !Cell{first_word(from_mark)}.is_error();
    if (is_blank(before.back())) return true;
    const std::string_view whole(before.data(), before.size() + first_word(from_mark).size());
    return parse_number(before) && !parse_number(whole);
}

/// Adds the numbers of a cell such as "255 0 51" as cells of their own. Returns false if it holds anything else, or if
/// a spreadsheet may have meant one number, such as "12 345.6".
bool add_several_numbers(std::string_view text, char delimiter, std::vector<Cell>& cells) {
    const std::vector<std::string_view> words = blank_parted(text);
    if (words.size() < 2) return false;
    const std::string_view thousands = words[1].substr(0, words[1].find('.'));
    if (delimiter != '\t' && words.size() == 2 && parse_integer(words[0]) && thousands.size() == 3 &&
        is_digits_and(thousands, ""))
        return false;
    std::vector<Cell> numbers;
    for (std::string_view word : words) {
        if (word.ends_with(',')) word.remove_suffix(1);
        numbers.push_back({word, parse_number(word)});
        if (!numbers.back().number) return false;
    }
    cells.insert(cells.end(), numbers.begin(), numbers.end());
    return true;
}

/// Takes the cells of a line one after the other.
class CellScanner {
public:
    CellScanner(std::string_view line, char delimiter) : line_(line), delimiter_(delimiter) {}

    void add_all(std::vector<Cell>& cells) {
        do {
            skip_padding();
            if (add_bare_number(cells)) continue;
            if (const auto quoted = take_quoted()) {
                cells.push_back({*quoted, parse_number(*quoted)});
                continue;
            }
            const std::string_view text = take_plain();
            if (text.empty() && delimiter_ == ' ') continue;
            const std::optional<double> number = parse_number(text);
            if (number || delimiter_ == ' ' || !add_several_numbers(text, delimiter_, cells))
                cells.push_back({text, number});
        } while (at_++ < line_.size());
    }

private:
    bool is_delimiter(char letter) const { return delimiter_ == ' ' ? is_blank(letter) : letter == delimiter_; }

    void skip_padding() {
        while (at_ < line_.size() && is_blank(line_[at_]) && (delimiter_ != '\t' || line_[at_] != '\t')) ++at_;
    }

    /// Adds the usual cell, a number that ends at a delimiter, in one pass. Returns false for any other.
    bool add_bare_number(std::vector<Cell>& cells) {
        const char *const begin = line_.data() + at_, *const line_end = line_.data() + line_.size();
        double number = 0;
        const auto [end, error] = std::from_chars(begin, line_end, number);
        if (error != std::errc() || (end != line_end && !is_delimiter(*end))) return false;
        cells.push_back({{begin, end}, number});
        at_ += std::size_t(end - begin);
        return true;
    }

    /// Takes a cell in quotes, within which two quotes stand for one. Returns nothing if no such cell starts here.
    std::optional<std::string_view> take_quoted() {
        if (at_ == line_.size() || line_[at_] != '"') return std::nullopt;
        std::size_t close = line_.find('"', at_ + 1);
        while (close != std::string_view::npos && line_.substr(close).starts_with("\"\""))
            close = line_.find('"', close + 2);
        if (close == std::string_view::npos) return std::nullopt;
        const std::size_t open = std::exchange(at_, close + 1);
        if (take_plain().empty()) return stripped(line_.substr(open + 1, close - open - 1));
        return line_.substr(open, at_ - open);
    }

    /// Takes all up to the next delimiter, or ends the line at a comment.
    std::string_view take_plain() {
        const std::size_t begin = at_;
        for (bool had_mark = false; at_ < line_.size() && !is_delimiter(line_[at_]); ++at_) {
            if (line_[at_] != '#' || std::exchange(had_mark, true)) continue;
            if (!starts_comment(line_.substr(begin, at_ - begin), line_.substr(at_))) continue;
            line_ = line_.substr(0, at_);
            break;
        }
        std::size_t end = at_;
        while (end > begin && is_blank(line_[end - 1])) --end;
        return line_.substr(begin, end - begin);
    }

    std::string_view line_;
    char delimiter_;
    std::size_t at_ = 0;
};

/// Tells a row that starts with a spreadsheet's error from a comment such as "#TODO! more" or "#### points ####".
bool is_row_of_errors(const std::vector<Cell>& cells) {
    const auto numbers = std::ranges::count_if(cells, [](const Cell& cell) { return cell.number.has_value(); });
    const bool has_text = std::ranges::any_of(
        cells, [](const Cell& cell) { return !cell.number && !cell.is_missing() && !cell.is_error(); });
    if (cells[0].text.starts_with("##")) return numbers >= 2 && !has_text;
    constexpr std::array usual{"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
    return numbers >= 2 || (!has_text && (cells.size() > 1 || std::ranges::count(usual, cells[0].text) > 0));
}

/// Returns a line without its comment, and with the letter q in place of each cell in quotes.
std::string without_quoted_text(std::string_view line) {
    std::string bare;
    bool quoted = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const bool starts_word = at == 0 || is_blank(line[at - 1]);
        if (!quoted && line[at] == '#' && starts_word && starts_comment({}, line.substr(at))) break;
        // A quote within a word may stand for inches.
        if (line[at] == '"')
            quoted = !quoted && (starts_word || std::string_view(",;\"").find(line[at - 1]) != std::string_view::npos);
        if (!quoted) bare += line[at] == '"' ? 'q' : line[at];
    }
    return bare;
}

/// Tells whether the semicolons of a line part its cells, and do not stand within a text beside its numbers.
bool semicolons_part_cells(std::string_view line) {
    if (line.find(';') == std::string_view::npos) return false;
    if (line.find_first_of(", \t") == std::string_view::npos || std::ranges::none_of(line, is_digit)) return true;
    while (!line.empty()) {
        const std::string_view cell = line.substr(0, line.find(';'));
        if (cell == "q" || (!cell.starts_with(',') && is_digits_and(cell, "+-.,eE '\t"))) return true;
        line.remove_prefix(std::min(line.size(), cell.size() + 1));
    }
    return false;
}

/// Tells whether the commas of a line part its cells, and do not stand within numbers or texts that blanks part.
bool commas_part_cells(std::string_view line) {
    if (line.find(',') == std::string_view::npos) return false;
    std::size_t numbers = 0;
    for (const std::string_view word : blank_parted(line)) {
        if (word == ",") return true;
        if (!is_digits_and(word, "+-.,eE")) continue;
        if (word.starts_with(',') || word.ends_with(',')) return true;
        if (++numbers == 2) return false;
    }
    return true;
}

} // namespace

bool Cell::is_missing() const {
    return std::ranges::any_of(std::array{"", "NA", "N/A", "null", "none", "-"},
                               [&](const char* word) { return same_word(text, word); });
}

bool Cell::is_error() const {
    if (text.starts_with("Err:")) return true;
    if (text.size() < 3 || text[0] != '#') return false;
    // A column that is too narrow for its number is filled with the mark.
    if (text.find_first_not_of('#') == std::string_view::npos) return text.size() > 3;
    // The names differ from one language to the next, but they are in capitals, and most end in ! or ?.
    if (std::ranges::any_of(text, [](char letter) { return letter >= 'a' && letter <= 'z'; })) return false;
    return text.ends_with('!') || text.ends_with('?') || text.find('/') != std::string_view::npos || text == "#NV" ||
           text == "#NA" || text == "#GETTING_DATA";
}

bool Cell::is_local_number() const {
    return !number && text.find_first_of(", '") != std::string_view::npos && is_digits_and(text, "+-.,eE '");
}

char delimiter_of(std::string_view line) {
    const std::string bare = without_quoted_text(line);
    const std::string_view inner = stripped(bare, "; \t");
    if (semicolons_part_cells(inner)) return ';';
    if (commas_part_cells(inner)) return ',';
    return inner.find('\t') != std::string_view::npos ? '\t' : ' ';
}

void split_cells(std::string_view line, char delimiter, std::vector<Cell>& cells) {
    cells.clear();
    // A spreadsheet may end each line with the semicolons of its empty columns.
    while (delimiter != ';' && line.ends_with(';')) line.remove_suffix(1);
    CellScanner(line, delimiter).add_all(cells);
    const bool is_empty = std::ranges::all_of(cells, [](const Cell& cell) { return cell.text.empty(); });
    if (is_empty || (cells[0].text.starts_with('#') && !is_row_of_errors(cells))) cells.clear();
}

} // namespace voxflow::plugins::io
