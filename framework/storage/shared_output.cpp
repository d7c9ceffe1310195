#include "core/lockstep.hpp"
#include "storage/outputs.hpp"
#include "storage/run_storage.hpp"

#include <voxflow/storage/shared_output.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <cstring>

namespace voxflow {
namespace {

/// Gives the file its full size and a name by which other ranks can open it. Returns an empty name if it cannot.
std::string offer_to_other_ranks(const File& file, std::uint64_t size) {
    std::string name = core::current_node()->run->storage->outputs->name_for_others(file);
    if (name.empty()) return name;
    file.reserve(size);
    // An NFS client may fill up a page that lies past the end, over what another has written.
    return ftruncate(file.descriptor(), off_t(size)) == 0 ? name : std::string();
}

/// Opens the first rank's file on each rank. Returns nothing, on all of them, unless all could open it.
std::optional<File> open_on_all_ranks(core::Lockstep& lockstep, const File& file, std::uint64_t size) {
    const std::string name = lockstep.text_of_first(lockstep.is_first() ? offer_to_other_ranks(file, size) : "");
    if (name.empty()) return std::nullopt;
    File shared(open(name.c_str(), O_WRONLY | O_CLOEXEC), file.name());
    const bool opened = shared.descriptor() >= 0;
    if (!lockstep.agree(opened ? 1 : 0) || !opened) return std::nullopt;
    return shared;
}

} // namespace

void write_shares(const File& file, const FileParts& parts,
                  const std::function<void(const File&, std::size_t, std::size_t)>& write) {
    core::Lockstep* lockstep = core::current_lockstep();
    const auto shared = lockstep != nullptr ? open_on_all_ranks(*lockstep, file, parts.file_size) : std::nullopt;
    if (!shared) {
        file.reserve(parts.file_size);
        write(file, 0, parts.count);
        return;
    }
    const auto [begin, end] = lockstep->own_steps({parts.count, parts.place});
    write(*shared, begin, end);
    // NFS sends the data, and reports a failure, only when a descriptor is closed.
    if (close(dup(shared->descriptor())) != 0)
        throw Error("{}: cannot be written: {}", file.name(), std::strerror(errno));
}

} // namespace voxflow
