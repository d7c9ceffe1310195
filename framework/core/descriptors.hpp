#pragma once

#include <voxflow/core/files.hpp>

#include <sys/stat.h>

/// A process may have only so many files open. When it runs short, a new `File` is *parked*: it holds no descriptor,
/// and opens its file by name for each use. A negative number stands in for its descriptor.
namespace voxflow::core {

/// Says after how many eighths of the process's descriptors a file does without one. Those that miss it least go first.
enum class Shortage { for_idle_files = 4, for_inputs = 6, for_all_files = 7 };

/// Returns whether a new descriptor shows such a shortage. It can tell because the system gives out the lowest free
/// one.
bool shows(int descriptor, Shortage shortage);

enum class ParkedUse {
    reading,
    writing,
    scratch, ///< The file is removed when its `File` ends.
};

/// Returns a parked `File` for one that is open, and that `path` leads to.
File parked(const File& file, const std::filesystem::path& path, ParkedUse use);
inline bool is_parked(const File& file) { return file.descriptor() < -1; }
std::filesystem::path path_of_parked(const File& file);
/// The destructor of a parked `File` calls this.
void forget_parked(const File& file);

/// Gives the descriptor of any `File` for a scope. It opens a parked one, and throws if that has been replaced.
class OpenDescriptor {
public:
    explicit OpenDescriptor(const File& file);
    OpenDescriptor(const OpenDescriptor&) = delete;
    OpenDescriptor& operator=(const OpenDescriptor&) = delete;
    ~OpenDescriptor();

    int number() const { return number_; }

private:
    int number_;
    bool is_own_;
};

inline bool is_same_file(const struct stat& a, const struct stat& b) {
    return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/// Returns the text of an error number, with the remedy if descriptors have run out.
std::string cause_of(int error);

} // namespace voxflow::core
