#pragma once

#include <voxflow/core/files.hpp>

#include <fstream>
#include <optional>
#include <vector>

namespace voxflow::plugins::io {

/// Reads the lines of a text header, which binary samples may follow. Errors do not name the file.
class HeaderLines {
public:
    explicit HeaderLines(const File& file) : stream_(file.path(), std::ios::binary) {}

    /// Returns the next line without a byte-order mark and without the blanks round it, or nothing at the end of the
    /// file.
    std::optional<std::string> next();
    /// Returns all remaining lines that are not empty.
    std::vector<std::string> rest();

    /// Returns the number of the line that was read last, counted from 1.
    int number() const { return number_; }
    /// Returns how many bytes have been read, up to the end of that line.
    std::uint64_t length() const { return length_; }

private:
    std::ifstream stream_;
    std::uint64_t length_ = 0;
    int number_ = 0;
};

std::string_view trimmed(std::string_view text);
std::vector<std::string_view> words_of(std::string_view text);

} // namespace voxflow::plugins::io
