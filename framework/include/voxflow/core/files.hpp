#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace voxflow {

/// A parameter of this type names a file to read.
struct InputPath : std::filesystem::path {};
/// A parameter of this type names a file to write.
struct OutputPath : std::filesystem::path {};

/// Returns whether the file's name ends in `suffix`, such as ".nii.gz", in any letter case.
bool has_suffix(const std::filesystem::path& path, std::string_view suffix);

/// Holds an open file. Every failure is an `Error` that names it. Reading and writing at an offset is safe from any
/// thread.
class File {
public:
    /// Takes over a descriptor. `name` is for messages.
    File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
    /// Opens a regular file for reading.
    static File open(const std::filesystem::path& path);
    /// Makes a file without a name in the run's scratch folder. It is gone when it is closed.
    static File scratch();

    File(File&& other) noexcept;
    File& operator=(File&&) = delete;
    ~File();

    const std::string& name() const { return name_; }
    int descriptor() const { return descriptor_; }
    /// Returns a path that opens this very file, for libraries that want a path.
    std::filesystem::path path() const;
    std::uint64_t size() const;

    /// Fills all of `target`, or throws.
    void read_at(std::uint64_t offset, std::span<std::byte> target) const;
    void write_at(std::uint64_t offset, std::string_view bytes) const;
    /// Sets room aside for a file that will be this long, so that a full disk shows at once.
    void reserve(std::uint64_t size) const;
    /// Writes after what `append` wrote last.
    void append(std::string_view bytes);

private:
    int descriptor_;
    std::string name_;
    std::uint64_t appended_ = 0;
};

inline std::string_view as_text(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

} // namespace voxflow
