#include "images/tiff/ome_files.hpp"

#include <voxflow/core/work.hpp>

namespace fs = std::filesystem;

namespace voxflow::plugins::images {
namespace {

/// Returns a name without its folders, which may be those of another system.
std::string last_part_of(const std::string& name) { return name.substr(name.find_last_of("/\\") + 1); }

bool is_tiff(const fs::path& path) {
    return std::ranges::any_of(tiff_suffixes, [&](const char* suffix) { return has_suffix(path, suffix); });
}

bool is_companion(const fs::path& path) { return has_suffix(path, ".ome") || has_suffix(path, ".xml"); }

} // namespace

std::string ome_text_of(const File& file) {
    if (!is_companion(file.name())) return std::string(TiffSession(file).description());
    // The text is held twice, and then as a tree.
    require_memory(6 * double(file.size()), file.name());
    std::string text(file.size(), '\0');
    file.read_at(0, std::as_writable_bytes(std::span(text)));
    return text;
}

OmeFiles::OmeFiles(std::string path, std::string uuid, std::vector<TiffDirectory> directories)
    : own_path_(std::move(path)), own_uuid_(std::move(uuid)), describing_file_(own_path_) {
    uuid_of_path_[own_path_] = own_uuid_;
    directories_[own_path_] = std::move(directories);
}

void OmeFiles::learn_names(const OmeDocument& document, std::string describing_file) {
    describing_file_ = std::move(describing_file);
    const std::string own_name = last_part_of(own_path_);
    for (const OmeSeries& series : document.series)
        for (const OmeRun& run : series.runs) {
            if (!names_.insert(run.file).second) continue;
            if (!run.file.name.empty()) ++uses_of_uuid_[run.file.uuid];
            own_name_is_listed_ = own_name_is_listed_ || last_part_of(run.file.name) == own_name;
        }
}

const std::optional<std::string>& OmeFiles::find(const OmeFileName& file) {
    if (const auto known = found_.find(file); known != found_.end()) return known->second;
    check_cancelled();
    return found_[file] = search(file);
}

std::optional<std::string> OmeFiles::search(const OmeFileName& file) {
    if (file == OmeFileName{}) return is_companion(describing_file_) ? own_path_ : describing_file_;
    // Some programs give all files of a set the same UUID, which then tells nothing.
    const bool uuid_tells = !file.uuid.empty() && uses_of_uuid_[file.uuid] <= 1;
    const bool has_own_uuid = uuid_tells && file.uuid == own_uuid_;
    const bool is_only_file = names_.size() == 1 && !is_companion(own_path_);
    // A copy under a new name stands for itself, even beside its original.
    if ((has_own_uuid && !own_name_is_listed_) || (is_only_file && own_uuid_.empty())) return own_path_;

    auto named = path_by_name(file.name);
    if (named && (!uuid_tells || uuid_of(*named).empty() || uuid_of(*named) == file.uuid)) return named;
    if (has_own_uuid || is_only_file) return own_path_;
    if (auto renamed = uuid_tells ? path_by_uuid(file.uuid) : std::nullopt) return renamed;
    // Others copy the first file's description to the rest, with its UUID.
    if (named && uuid_of(*named) == own_uuid_ && count_files_with_own_uuid() > 1) return named;
    return std::nullopt;
}

std::optional<std::string> OmeFiles::path_by_name(const std::string& name) const {
    for (const std::string& candidate : {name, last_part_of(name)}) {
        const fs::path path = folder() / candidate;
        std::error_code ignored;
        if (!fs::path(candidate).is_relative() || !fs::is_regular_file(path, ignored)) continue;
        return fs::equivalent(path, own_path_, ignored) ? own_path_ : path.string();
    }
    return std::nullopt;
}

std::optional<std::string> OmeFiles::path_by_uuid(const std::string& uuid) {
    if (!path_of_uuid_) {
        std::set<std::string> paths;
        std::error_code ignored;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder().empty() ? "." : folder(), ignored))
            if (is_tiff(entry.path()) || has_suffix(entry.path(), ".ome"))
                paths.insert((folder() / entry.path().filename()).string());
        path_of_uuid_.emplace();
        for (const std::string& path : paths) {
            check_cancelled();
            path_of_uuid_->emplace(uuid_of(path), path);
        }
    }
    const auto found = path_of_uuid_->find(uuid);
    return found == path_of_uuid_->end() ? std::nullopt : std::optional(found->second);
}

std::size_t OmeFiles::count_files_with_own_uuid() {
    if (!files_with_own_uuid_)
        files_with_own_uuid_ =
            std::ranges::count_if(uuid_of_path_, [&](const auto& entry) { return entry.second == own_uuid_; });
    return *files_with_own_uuid_;
}

const std::string& OmeFiles::uuid_of(const std::string& path) {
    const auto [place, is_new] = uuid_of_path_.try_emplace(path);
    try {
        if (is_new) place->second = ome_uuid_in(ome_text_of(File::open(path)));
    } catch (const Error&) {
        // A damaged file has no UUID. It is an error only when its pages are wanted.
    }
    return place->second;
}

bool OmeFiles::is_own(const OmeFileName& file) {
    const bool may_be = names_.size() == 1 || file == OmeFileName{} || (!own_uuid_.empty() && file.uuid == own_uuid_) ||
                        last_part_of(file.name) == last_part_of(own_path_);
    return may_be && find(file) == own_path_;
}

void OmeFiles::find_all() {
    for (const OmeFileName& file : names_) find(file);
}

std::vector<std::string> OmeFiles::others_found() const {
    std::set<std::string> paths;
    for (const auto& [name, path] : found_)
        if (path && *path != own_path_) paths.insert(*path);
    return {paths.begin(), paths.end()};
}

bool OmeFiles::is_alone() {
    return std::ranges::all_of(names_, [&](const OmeFileName& file) { return !find(file) || is_own(file); });
}

const std::vector<TiffDirectory>& OmeFiles::directories_of(const std::string& path) {
    if (const auto known = directories_.find(path); known != directories_.end()) return known->second;
    const File file = File::open(path);
    TiffSession session(file);
    return directories_[path] = read_directories(session);
}

} // namespace voxflow::plugins::images
