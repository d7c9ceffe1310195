#include "core/descriptors.hpp"

#include <voxflow/core/error.hpp>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstring>
#include <map>
#include <mutex>

namespace voxflow::core {
namespace {

struct ParkedFile {
    std::filesystem::path path;
    ParkedUse use;
    struct stat status;
};

/// Knows each parked file by the number that stands in for its descriptor.
struct ParkedFiles {
    std::mutex mutex;
    std::map<int, ParkedFile> by_number;
};

ParkedFiles& parked_files() {
    // It is never destroyed, since a program's own statics may hold files.
    static auto* const files = new ParkedFiles();
    return *files;
}

ParkedFile record_of_parked(const File& file) {
    const std::lock_guard lock(parked_files().mutex);
    return parked_files().by_number.at(file.descriptor());
}

int open_parked(const File& file) {
    const ParkedFile record = record_of_parked(file);
    const int access = record.use == ParkedUse::reading ? O_RDONLY : O_RDWR;
    const int descriptor = open(record.path.c_str(), access | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) throw Error("{}: cannot be opened again: {}", file.name(), cause_of(errno));
    struct stat status {};
    if (fstat(descriptor, &status) == 0 && is_same_file(status, record.status)) return descriptor;
    close(descriptor);
    throw Error("{}: the file was replaced while it was in use", file.name());
}

} // namespace

bool shows(int descriptor, Shortage shortage) {
    constexpr int always_plenty = 16; // Most runs stay below this, and so need not ask the system.
    rlimit limit{};
    if (descriptor < always_plenty || getrlimit(RLIMIT_NOFILE, &limit) != 0) return false;
    return rlim_t(descriptor) >= limit.rlim_cur / 8 * rlim_t(shortage);
}

File parked(const File& file, const std::filesystem::path& path, ParkedUse use) {
    ParkedFile record{std::filesystem::absolute(path), use, {}};
    fstat(file.descriptor(), &record.status);
    const std::lock_guard lock(parked_files().mutex);
    auto& by_number = parked_files().by_number;
    const int number = by_number.empty() ? -2 : by_number.begin()->first - 1;
    by_number.emplace(number, std::move(record));
    return {number, file.name()};
}

std::filesystem::path path_of_parked(const File& file) { return record_of_parked(file).path; }

void forget_parked(const File& file) {
    std::unique_lock lock(parked_files().mutex);
    const auto entry = parked_files().by_number.extract(file.descriptor());
    lock.unlock();
    if (entry && entry.mapped().use == ParkedUse::scratch) unlink(entry.mapped().path.c_str());
}

OpenDescriptor::OpenDescriptor(const File& file)
    : number_(is_parked(file) ? open_parked(file) : file.descriptor()), is_own_(is_parked(file)) {}

OpenDescriptor::~OpenDescriptor() {
    if (is_own_) close(number_);
}

std::string cause_of(int error) {
    return std::strerror(error) + std::string(error == EMFILE ? "; allow more with ulimit -n" : "");
}

} // namespace voxflow::core
