#pragma once

#include <voxflow/core/files.hpp>

#include <optional>

namespace voxflow::plugins::labels {

/// Holds bytes that are appended, in memory while they are few and then in a scratch file. Once they are all there, any
/// thread may read them.
class Spool {
public:
    explicit Spool(std::size_t most_in_memory) : most_in_memory_(most_in_memory) {}

    std::uint64_t size() const { return size_; }
    void append(std::string_view bytes);
    void read(std::uint64_t offset, std::span<std::byte> target) const;

private:
    std::size_t most_in_memory_;
    std::uint64_t size_ = 0;
    std::string memory_;
    std::optional<File> file_;
};

} // namespace voxflow::plugins::labels
