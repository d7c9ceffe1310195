#pragma once

#include <voxflow/core/files.hpp>

#include <fstream>
#include <optional>
#include <vector>

namespace voxflow::plugins::io {

/// The lines of a text header, which binary samples may follow. Errors do not name the file.
class HeaderLines {
public:
    explicit HeaderLines(const File& file) : stream_(file.path(), std::ios::binary) {}

    /// The next line, without a byte-order mark and the blanks round it; nothing at the end of the file.
    std::optional<std::string> next();
    /// The lines up to the end of the file, but for the empty ones.
    std::vector<std::string> rest();

    /// Of the last line, from 1.
    int number() const { return number_; }
    /// The bytes up to the end of the last line.
    std::uint64_t length() const { return length_; }

private:
    std::ifstream stream_;
    std::uint64_t length_ = 0;
    int number_ = 0;
};

std::string_view trimmed(std::string_view text);
std::vector<std::string_view> words_of(std::string_view text);

} // namespace voxflow::plugins::io
