#include "storage/cache_size.hpp"

#include "storage/digest.hpp"
#include "storage/hidden_files.hpp"

#include <voxflow/core/serialise.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace fs = std::filesystem;

/// Errors are ignored throughout, since another run may be trimming too, and the folder can always be listed again.
namespace voxflow::storage {
namespace {

/// A cache with fewer entries is listed for each new one. A larger one keeps a `Tally` in a file.
constexpr std::int64_t many_entries = 64;

struct Tally {
    std::int64_t bytes = 0;
    /// The folder is listed again after so many new entries, which mends a count that has gone wrong.
    std::int64_t entries_until_listing = 0;
};

struct ListedEntry {
    std::pair<std::int64_t, std::int64_t> time_of_use;
    std::int64_t bytes = 0;
    std::string path;
};

std::vector<ListedEntry> list_entries(const fs::path& folder) {
    std::vector<ListedEntry> entries;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(folder, error)) {
        const std::string& path = entry.path().native();
        struct stat status {};
        if (path.ends_with(cache_entry_suffix) && stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode))
            entries.push_back({{status.st_mtim.tv_sec, status.st_mtim.tv_nsec}, status.st_size, path});
    }
    return entries;
}

/// Lists the folder and brings it within its size. A large cache goes a sixteenth below that, so that the next entries
/// need no listing.
Tally trim_cache(const fs::path& folder, std::int64_t max_bytes) {
    remove_leftovers(folder);
    std::vector<ListedEntry> entries = list_entries(folder);
    Tally tally{0, std::ssize(entries)};
    for (const ListedEntry& entry : entries) tally.bytes += entry.bytes;
    const std::int64_t goal = std::ssize(entries) < many_entries ? max_bytes : max_bytes - max_bytes / 16;
    std::ranges::sort(entries, {}, &ListedEntry::time_of_use);
    for (std::size_t index = 0; index < entries.size() && tally.bytes > goal; ++index) {
        const bool is_newest = index + 1 == entries.size();
        if (is_newest && tally.bytes <= max_bytes) break;
        if (unlink(entries[index].path.c_str()) != 0 && errno != ENOENT) continue;
        tally.bytes -= entries[index].bytes;
        --tally.entries_until_listing;
    }
    return tally;
}

std::string with_digest(const Tally& tally) { return to_bytes(tally) + digest(to_bytes(tally)); }

/// Returns a tally that is due for a listing if the file is missing or damaged.
Tally read_tally(const File& file) {
    std::string bytes = with_digest({});
    if (pread(file.descriptor(), bytes.data(), bytes.size(), 0) != std::ssize(bytes)) return {};
    const auto tally = from_bytes<Tally>(bytes);
    return with_digest(tally) == bytes ? tally : Tally();
}

bool write_tally(const File& file, const Tally& tally) {
    const std::string bytes = with_digest(tally);
    return pwrite(file.descriptor(), bytes.data(), bytes.size(), 0) == std::ssize(bytes);
}

/// Waits until no other run has the file. The descriptor is negative if it cannot be opened.
File open_tally(const fs::path& path, int more_flags) {
    File file(open(path.c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW | more_flags, 0666), path.string());
    if (file.descriptor() >= 0) wait_for_lock(file);
    return file;
}

} // namespace

void count_cache_entry(const fs::path& folder, std::int64_t bytes, std::int64_t max_bytes) {
    const fs::path path = folder / "voxflow.tally";
    std::optional<File> file(open_tally(path, 0));
    Tally tally = read_tally(*file);
    tally.bytes += bytes;
    --tally.entries_until_listing;
    // The file of the tally counts too.
    const bool is_due = tally.entries_until_listing < 0 || tally.bytes + std::ssize(with_digest(tally)) > max_bytes;
    if (is_due) tally = trim_cache(folder, max_bytes);
    const bool needs_tally = !is_due || tally.entries_until_listing >= many_entries;
    if (needs_tally && file->descriptor() < 0) file.emplace(open_tally(path, O_CREAT));
    if (file->descriptor() >= 0 && (!needs_tally || !write_tally(*file, tally))) unlink(path.c_str());
}

} // namespace voxflow::storage
