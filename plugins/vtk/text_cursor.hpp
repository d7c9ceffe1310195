#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::vtk {

/// Moves through a file from front to back, and holds only a little of it at a time. Errors lack the file's name.
class TextCursor {
public:
    explicit TextCursor(const File& file) : file_(file), size_(file.size()) {}

    std::uint64_t offset() const { return offset_; }
    bool at_end() const { return offset_ == size_; }

    /// Consumes one byte. Throws at the end of the file, as `skip` does beyond it.
    char take();
    void skip(std::uint64_t count);
    /// Moves to the next such byte, or to the end.
    void skip_to(char letter);
    void skip_blanks();
    /// Consumes the next word and returns its start, which is empty at the end of the file.
    std::string word();
    /// Consumes the rest of the line with its end, and returns its start.
    std::string line();

private:
    /// Returns some of the next bytes. There are none only at the end.
    std::string_view ahead();

    const File& file_;
    std::uint64_t size_, offset_ = 0, buffer_start_ = 0;
    std::string buffer_;
};

/// Returns the numbers of a text. Throws, naming what they mean, unless there are `count` finite ones.
std::vector<double> numbers_in(std::string_view text, std::size_t count, std::string_view meaning);
/// Returns the one number of a text, which must be whole and not negative.
std::uint64_t count_in(std::string_view text, std::string_view meaning);

/// Returns the stretch of the values that stand as text from `offset` on, and make `size` bytes of a type. If they
/// `stand_alone`, as in an element of XML, a further number after them is an error.
Stretch text_stretch(const File& file, std::uint64_t offset, SampleType type, std::uint64_t size,
                     bool stand_alone = false);

} // namespace voxflow::plugins::vtk
