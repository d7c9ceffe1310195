#include "core/descriptors.hpp"
#include "core/files.hpp"
#include "core/lockstep.hpp"
#include "storage/outputs.hpp"
#include "storage/run_storage.hpp"

#include <voxflow/storage/output_folder.hpp>

#include <fcntl.h>
#include <unistd.h>

namespace voxflow {

struct OutputFolder::State {
    std::filesystem::path path;
    storage::OutputOptions options;
    /// The files go into this folder, which under MPI is the first rank's.
    std::filesystem::path draft = {};
    /// If some rank cannot reach the draft, the first one writes alone.
    bool is_shared = true;
    std::atomic<std::uint64_t> files_written = 0;

    /// Tells the other ranks where the draft is, and warns if one of them cannot write there.
    void offer_to_ranks(core::Lockstep& lockstep) {
        draft = lockstep.texts_of_all(draft).front();
        const std::vector<std::string> faults =
            lockstep.texts_of_all(access(draft.c_str(), W_OK) == 0 ? "" : core::cause_of(errno));
        const auto fault = std::ranges::find_if_not(faults, &std::string::empty);
        is_shared = fault == faults.end();
        if (is_shared) return;
        const auto node = core::current_node();
        node->run->storage->warn(
            node->index, fmt::format("{}: rank {} cannot open it ({}), so the first rank writes it alone, which "
                                     "takes longer; write to a folder that all ranks share",
                                     path.string(), fault - faults.begin(), *fault));
    }

    /// Returns a negative descriptor on failure. The draft itself is never made again, since it may have been
    /// discarded.
    int create(const std::filesystem::path& name) const {
        const auto open_new = [&] {
            return open((draft / name).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        };
        if (const int descriptor = open_new(); descriptor >= 0 || errno != ENOENT) return descriptor;
        std::filesystem::path folder = draft;
        for (const std::filesystem::path& part : name.parent_path()) {
            folder /= part;
            if (mkdir(folder.c_str(), 0777) != 0 && errno != EEXIST) return -1;
        }
        return open_new();
    }
};

OutputFolder::OutputFolder(const std::filesystem::path& path, const FolderKind& kind) {
    const auto node = core::current_node();
    if (!node || node->run->over) throw Error("{}: a folder can be written only within a run", path.string());
    storage::Outputs& outputs = *node->run->storage->outputs;
    state_.reset(new State{path, outputs.options()});
    core::Lockstep* lockstep = core::current_lockstep();
    if (lockstep == nullptr || lockstep->is_first()) state_->draft = outputs.create_folder(path, kind);
    if (lockstep != nullptr) state_->offer_to_ranks(*lockstep);
}

void OutputFolder::write_shares(std::size_t count, const std::function<double(std::size_t)>& place,
                                const std::function<void(std::size_t)>& step) const {
    core::Lockstep* lockstep = core::current_lockstep();
    std::pair<std::size_t, std::size_t> own{0, count};
    if (lockstep != nullptr && state_->is_shared) own = lockstep->own_steps({count, place});
    else if (lockstep != nullptr && !lockstep->is_first()) own = {};
    const auto make = [&](std::size_t index) {
        step(own.first + index);
        return index;
    };
    // There are no results to take, but a source that is decoded from front to back needs the steps in order.
    in_order(own.second - own.first, make, [](std::size_t) {});
    if (lockstep != nullptr) lockstep->agree(0);
}

void OutputFolder::write(const std::string& name, std::string_view bytes) const {
    const std::filesystem::path relative = std::filesystem::path(name).lexically_normal();
    const std::string shown = state_->path / name;
    if (relative.empty() || relative.is_absolute() || *relative.begin() == "..")
        throw Error("{}: the file \"{}\" would lie outside this folder", state_->path.string(), name);
    const int descriptor = state_->create(relative);
    if (descriptor < 0) throw Error("{}: cannot be written: {}", shown, core::cause_of(errno));
    const File file(descriptor, shown);
    file.write_at(0, bytes);
    storage::report_late_failure(file);
    // The first rank flushes the whole folder in the end, but that does not reach what other machines still hold.
    if (state_->options.sync && state_->options.will_commit) storage::start_write_back(file);
    else if (state_->options.sync) storage::flush_files({&file});
    if (++state_->files_written % 64 == 0) storage::FolderDraft::show_life(state_->draft);
}

std::optional<std::string> OutputFolder::read(const std::string& name) const {
    const std::filesystem::path path = state_->draft / name;
    if (access(path.c_str(), F_OK) != 0 && errno == ENOENT) return std::nullopt;
    const File file = core::open_unwatched(path);
    std::string bytes(file.size(), 0);
    file.read_at(0, std::as_writable_bytes(std::span(bytes)));
    return bytes;
}

} // namespace voxflow
