#include "core/files.hpp"

#include "core/descriptors.hpp"
#include "core/input_watch.hpp"
#include "core/running_node.hpp"

#include <fcntl.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

namespace voxflow {
namespace {

File open_regular_file(const std::filesystem::path& path) {
    // Without O_NONBLOCK, opening a pipe would wait for its writer.
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) throw Error("{}: cannot be read: {}", path.string(), core::cause_of(errno));
    File file(descriptor, path.string());
    struct stat status {};
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        throw Error("{}: is {}", path.string(), S_ISDIR(status.st_mode) ? "a folder, not a file" : "no regular file");
    return file;
}

File parked_in_shortage(File file, const std::filesystem::path& path) {
    // A path in /proc leads to its file only while another descriptor is open.
    if (!core::shows(file.descriptor(), core::Shortage::for_inputs) || path.native().starts_with("/proc/")) return file;
    return core::parked(file, path, core::ParkedUse::reading);
}

} // namespace

std::filesystem::path core::scratch_folder() {
    const auto node = core::current_node();
    const bool chosen = node && !node->run->scratch.empty();
    const char* usual = std::getenv("TMPDIR");
    return chosen ? node->run->scratch : usual != nullptr && *usual != 0 ? usual : "/tmp";
}

File core::scratch_named(const std::string& name) {
    const std::filesystem::path folder = scratch_folder();
    std::string path = folder / "voxflow-XXXXXX";
    const int descriptor = mkostemp(path.data(), O_CLOEXEC);
    if (descriptor < 0)
        throw Error("{}: cannot make a scratch file: {}; name another folder with --scratch", folder.string(),
                    core::cause_of(errno));
    File file(descriptor, name);
    if (core::shows(descriptor, core::Shortage::for_all_files))
        return core::parked(file, path, core::ParkedUse::scratch);
    unlink(path.c_str());
    return file;
}

File core::open_unwatched(const std::filesystem::path& path) {
    return parked_in_shortage(open_regular_file(path), path);
}

bool has_suffix(const std::filesystem::path& path, std::string_view suffix) {
    const std::string& name = path.native();
    return name.size() >= suffix.size() &&
           strncasecmp(name.data() + name.size() - suffix.size(), suffix.data(), suffix.size()) == 0;
}

File File::open(const std::filesystem::path& path) {
    File file = open_regular_file(path);
    if (const auto node = core::current_node()) node->run->inputs->add_opened(path, file.descriptor(), node->index);
    return parked_in_shortage(std::move(file), path);
}

File File::scratch() { return core::scratch_named("a scratch file in " + core::scratch_folder().string()); }

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)), appended_(other.appended_) {}

File::~File() {
    if (core::is_parked(*this)) core::forget_parked(*this);
    else if (descriptor_ >= 0) close(descriptor_);
}

std::filesystem::path File::path() const {
    if (core::is_parked(*this)) return core::path_of_parked(*this);
    return fmt::format("/proc/self/fd/{}", descriptor_);
}

std::uint64_t File::size() const {
    const core::OpenDescriptor descriptor(*this);
    struct stat status {};
    if (fstat(descriptor.number(), &status) != 0) throw Error("{}: cannot be read: {}", name_, std::strerror(errno));
    return std::uint64_t(status.st_size);
}

void File::read_at(std::uint64_t offset, std::span<std::byte> target) const {
    const core::OpenDescriptor descriptor(*this);
    while (!target.empty()) {
        const ssize_t count = pread(descriptor.number(), target.data(), target.size(), off_t(offset));
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) throw Error("{}: cannot be read: {}", name_, std::strerror(errno));
        if (count == 0) throw Error("{}: the file ends early, at byte {}", name_, size());
        target = target.subspan(std::size_t(count));
        offset += std::uint64_t(count);
    }
}

void File::write_at(std::uint64_t offset, std::string_view bytes) const {
    const core::OpenDescriptor descriptor(*this);
    while (!bytes.empty()) {
        const ssize_t count = pwrite(descriptor.number(), bytes.data(), bytes.size(), off_t(offset));
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) throw Error("{}: cannot be written: {}", name_, std::strerror(errno));
        bytes.remove_prefix(std::size_t(count));
        offset += std::uint64_t(count);
    }
}

void File::reserve(std::uint64_t size) const {
    const core::OpenDescriptor descriptor(*this);
    if (size == 0 || fallocate(descriptor.number(), FALLOC_FL_KEEP_SIZE, 0, off_t(size)) == 0) return;
    // Other failures mean that the file system cannot reserve room, which is no fault.
    if (errno == ENOSPC || errno == EFBIG || errno == EDQUOT)
        throw Error("{}: cannot be written, as it takes {} bytes: {}", name_, size, std::strerror(errno));
}

void File::append(std::string_view bytes) {
    write_at(appended_, bytes);
    appended_ += bytes.size();
}

} // namespace voxflow
