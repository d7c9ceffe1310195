#pragma once

#include <voxflow/core/error.hpp>
#include <voxflow/core/files.hpp>
#include <voxflow/core/vector.hpp>

#include <array>
#include <optional>

namespace voxflow::plugins::io {

/// Returns all bytes of a file.
std::string read_bytes(const File& file);

/// These return the number that a word spells, with or without a sign, or nothing if it spells anything else. NaN and
/// infinity may be spelled as Microsoft's C library does, as in 1.#QNAN.
std::optional<double> parse_number(std::string_view word);
std::optional<std::int64_t> parse_integer(std::string_view word);

/// Compares two words without regard to letter case.
bool same_word(std::string_view a, std::string_view b);

/// Returns a text without these characters at its ends.
std::string_view stripped(std::string_view text, std::string_view blanks = " \t\f\v");

/// Returns the start of a file's text as it can stand in a message.
std::string printable(std::string_view text);

/// Reads text as lines of words. It skips a byte-order mark and blank lines, and takes LF, CRLF or CR as a line's end.
class TextReader {
public:
    struct Syntax {
        /// A # starts a comment, which runs to the end of the line.
        bool comments = true;
        /// A line that ends in a backslash goes on in the next.
        bool continuations = false;
    };

    /// The text must outlive the reader. `first_line` is the number of its first line in the file.
    TextReader(std::string_view text, std::string name, Syntax syntax, std::size_t first_line = 1);

    /// Moves to the next line that has a word. Returns false at the end of the text.
    bool next_line();
    /// Returns the next word of this line, or an empty one at the line's end.
    std::string_view word();
    /// Moves past blanks, and past a backslash that continues the line.
    void skip_blanks();
    /// Skips blanks, and returns whether this line has no more words.
    bool line_is_over();
    /// Returns what is left of this line, without the blanks round it.
    std::string_view rest();
    /// Returns the rest of the line too, but takes a # as a comment only between blanks, so that the name "Material
    /// #25" stays whole.
    std::string_view rest_as_name();
    /// Returns all of this line as it stands, and moves to its end. A backslash there does not continue it.
    std::string_view whole_line();
    /// Moves to the next word, in this line or a later one. Returns false at the end of the text.
    bool has_more() { return (started_ && !line_is_over()) || next_line(); }
    /// Returns the next word, in this line or a later one. Throws at the end of the text.
    std::string_view any_word();

    /// These parse a word, and throw if it is not a finite number, or not a whole one.
    double number(std::string_view word) const;
    std::int64_t integer(std::string_view word) const;
    /// Reads the next three words of this line as finite numbers.
    Vec3 point();
    /// Parses a word as a number that may be NaN or infinite.
    double any_number(std::string_view word) const;

    std::size_t bytes_left() const { return text_.size() - at_; }
    std::size_t line_number() const { return line_; }

    /// Throws an error that names the file and the current line.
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
    /// Returns whether there is a backslash at this place that continues the line in the next.
    bool continues_at(std::size_t at) const;
    /// Returns whether the # at this place is that of a number such as 1.#QNAN, and so starts no comment.
    bool is_within_number(std::size_t at) const;
    void skip_line_end();

    std::string_view text_;
    std::string name_;
    std::array<Class, 256> classes_{};
    std::size_t at_ = 0, line_start_ = 0, line_;
    bool started_ = false;
};

} // namespace voxflow::plugins::io
