#pragma once

#include <voxflow/core/error.hpp>
#include <voxflow/core/files.hpp>
#include <voxflow/core/vector.hpp>

#include <array>
#include <optional>

namespace voxflow::plugins::io {

/// A whole file.
std::string read_bytes(const File& file);

/// The number that a word spells, with a sign or not; nothing if it spells anything else.
std::optional<double> parse_number(std::string_view word);
std::optional<std::int64_t> parse_integer(std::string_view word);

bool same_word(std::string_view a, std::string_view b);

/// Text as lines of words. Skips a byte-order mark and blank lines, and takes LF, CRLF or CR as a line's end.
class TextReader {
public:
    struct Syntax {
        bool comments = true;             ///< from # to the end of the line
        bool continuations = false;       ///< a line that ends in a backslash goes on in the next
        std::string_view separators = {}; ///< beside blanks
    };

    /// The text must outlive the reader. `first_line` is the number of its first line in the file.
    TextReader(std::string_view text, std::string name, Syntax syntax, std::size_t first_line = 1);

    /// Moves to the next line that has a word. False at the end of the text.
    bool next_line();
    /// The next word of this line; empty at its end.
    std::string_view word();
    bool line_is_over();
    /// What is left of this line, without the blanks round it.
    std::string_view rest();
    /// The same, where a # starts a comment only between blanks, as in the name "Material #25".
    std::string_view rest_as_name();
    /// Moves to the next word, in this line or a later one. False at the end of the text.
    bool has_more() { return (started_ && !line_is_over()) || next_line(); }
    /// The next word, in this line or a later one. Throws at the end of the text.
    std::string_view any_word();

    /// These throw for a word that is not a finite number, or not a whole one.
    double number(std::string_view word) const;
    std::int64_t integer(std::string_view word) const;
    Vec3 point();
    /// A number that may be NaN or infinite.
    double any_number(std::string_view word) const;

    std::size_t bytes_left() const { return text_.size() - at_; }
    std::size_t line_number() const { return line_; }

    template <class... Values>
    [[noreturn]] void fail(fmt::format_string<Values...> message, Values&&... values) const {
        throw Error("{}:{}: {}", name_, line_, fmt::format(message, std::forward<Values>(values)...));
    }
    /// Fails with "expected … but found …".
    [[noreturn]] void expected(std::string_view what, std::string_view found) const;

private:
    enum class Class : std::uint8_t { letter, blank, line_end, comment, backslash };

    Class class_at(std::size_t at) const {
        return at < text_.size() ? classes_[static_cast<unsigned char>(text_[at])] : Class::line_end;
    }
    bool continues_at(std::size_t at) const;
    void pass_line_end();

    std::string_view text_;
    std::string name_;
    std::array<Class, 256> classes_{};
    std::size_t at_ = 0, line_;
    bool started_ = false;
};

} // namespace voxflow::plugins::io
