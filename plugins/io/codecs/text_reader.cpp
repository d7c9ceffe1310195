#include "io/codecs/text_reader.hpp"

#include <voxflow/core/work.hpp>

#include <strings.h>

#include <charconv>
#include <utility>

namespace voxflow::plugins::io {
namespace {

template <class Number>
std::optional<Number> parse(std::string_view word) {
    if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
    Number value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    return error == std::errc() && end == word.data() + word.size() ? std::optional(value) : std::nullopt;
}

/// Returns the value of a word that starts with 1.#INF, 1.#IND, 1.#QNAN or 1.#SNAN, after its sign.
std::optional<double> parse_microsoft_number(std::string_view word) {
    const double sign = word.starts_with('-') ? -1 : 1;
    if (word.starts_with('-') || word.starts_with('+')) word.remove_prefix(1);
    if (word.starts_with("1.#INF")) return sign * std::numeric_limits<double>::infinity();
    if (word.starts_with("1.#IND") || word.starts_with("1.#QNAN") || word.starts_with("1.#SNAN"))
        return std::numeric_limits<double>::quiet_NaN();
    return std::nullopt;
}

} // namespace

std::string read_bytes(const File& file) {
    require_memory(double(file.size()), file.name());
    std::string bytes(file.size(), '\0');
    file.read_at(0, std::as_writable_bytes(std::span(bytes)));
    return bytes;
}

std::optional<double> parse_number(std::string_view word) {
    const std::optional<double> value = parse<double>(word);
    return value ? value : parse_microsoft_number(word);
}

std::optional<std::int64_t> parse_integer(std::string_view word) { return parse<std::int64_t>(word); }

bool same_word(std::string_view a, std::string_view b) {
    return a.size() == b.size() && strncasecmp(a.data(), b.data(), a.size()) == 0;
}

std::string_view stripped(std::string_view text, std::string_view blanks) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string printable(std::string_view text) {
    std::string shown(text.substr(0, 40));
    std::ranges::replace_if(
        shown, [](unsigned char letter) { return letter < ' '; }, '?');
    return shown;
}

TextReader::TextReader(std::string_view text, std::string name, Syntax syntax, std::size_t first_line)
    : text_(text), name_(std::move(name)), line_(first_line) {
    if (text.starts_with("\xef\xbb\xbf")) at_ = line_start_ = 3;
    if (text.substr(0, 64).find('\0') != std::string_view::npos)
        fail("the file holds zero bytes, so it is binary or UTF-16, but UTF-8 text was expected");
    for (const char blank : {' ', '\t', '\f', '\v'}) classes_[static_cast<unsigned char>(blank)] = Class::blank;
    classes_['\n'] = classes_['\r'] = Class::line_end;
    if (syntax.comments) classes_['#'] = Class::comment;
    if (syntax.continuations) classes_['\\'] = Class::backslash;
}

bool TextReader::continues_at(std::size_t at) const {
    if (class_at(at) != Class::backslash) return false;
    ++at;
    while (class_at(at) == Class::blank) ++at;
    return class_at(at) == Class::line_end;
}

bool TextReader::is_within_number(std::size_t at) const {
    return at >= 2 && parse_microsoft_number(text_.substr(at - 2)).has_value();
}

void TextReader::skip_line_end() {
    while (class_at(at_) != Class::line_end) ++at_;
    if (at_ == text_.size()) return;
    at_ += text_.substr(at_).starts_with("\r\n") ? 2 : 1;
    line_start_ = at_;
    if (at_ == text_.size()) return;
    ++line_;
    if (line_ % (1 << 16) == 0) check_cancelled();
}

void TextReader::skip_blanks() {
    while (true) {
        while (class_at(at_) == Class::blank) ++at_;
        if (!continues_at(at_)) return;
        skip_line_end();
    }
}

bool TextReader::line_is_over() {
    skip_blanks();
    return class_at(at_) == Class::line_end || class_at(at_) == Class::comment;
}

bool TextReader::next_line() {
    if (started_) {
        while (!word().empty()) continue;
        skip_line_end();
    }
    started_ = true;
    while (line_is_over() && at_ < text_.size()) skip_line_end();
    return at_ < text_.size();
}

std::string_view TextReader::word() {
    if (line_is_over()) return {};
    const std::size_t begin = at_;
    while (class_at(at_) == Class::letter || (class_at(at_) == Class::backslash && !continues_at(at_))) ++at_;
    if (class_at(at_) == Class::comment && is_within_number(at_)) {
        ++at_;
        while (class_at(at_) == Class::letter) ++at_;
    }
    return text_.substr(begin, at_ - begin);
}

std::string_view TextReader::whole_line() {
    while (class_at(at_) != Class::line_end) ++at_;
    return text_.substr(line_start_, at_ - line_start_);
}

std::string_view TextReader::rest() {
    const std::string_view first = word();
    std::string_view last = first;
    while (!line_is_over()) last = word();
    return {first.data(), last.data() + last.size()};
}

std::string_view TextReader::rest_as_name() {
    skip_blanks();
    const std::size_t begin = at_;
    std::size_t end = at_;
    const auto is_gap = [&](std::size_t at) { return class_at(at) == Class::blank || class_at(at) == Class::line_end; };
    for (; class_at(at_) != Class::line_end && !continues_at(at_); ++at_) {
        if (class_at(at_) == Class::comment && is_gap(at_ - 1) && is_gap(at_ + 1)) break;
        if (class_at(at_) != Class::blank) end = at_ + 1;
    }
    return text_.substr(begin, end - begin);
}

std::string_view TextReader::any_word() {
    if (!has_more()) fail("the file ends early");
    return word();
}

void TextReader::expected(std::string_view what, std::string_view found) const {
    fail("expected {}, but found {}", what, found.empty() ? "the end of the line" : '"' + printable(found) + '"');
}

double TextReader::number(std::string_view word) const {
    const auto value = parse_number(word);
    if (!value || !std::isfinite(*value))
        expected(word.find(',') == std::string_view::npos ? "a finite number" : "a number with a point for decimals",
                 word);
    return *value;
}

double TextReader::any_number(std::string_view word) const {
    const auto value = parse_number(word);
    return value ? *value : number(word);
}

std::int64_t TextReader::integer(std::string_view word) const {
    const auto value = parse_integer(word);
    if (!value) expected("a whole number", word);
    return *value;
}

Vec3 TextReader::point() { return {number(word()), number(word()), number(word())}; }

} // namespace voxflow::plugins::io
