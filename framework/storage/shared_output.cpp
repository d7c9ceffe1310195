#include "core/descriptors.hpp"
#include "core/lockstep.hpp"
#include "storage/outputs.hpp"
#include "storage/run_storage.hpp"

#include <voxflow/core/serialise.hpp>
#include <voxflow/storage/shared_output.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <fstream>

namespace voxflow {
namespace {

storage::RunStorage& storage_of_run() { return *core::current_node()->run->storage; }

/// Returns a text that only one file has, on whichever machine. It is empty if the path leads to none.
std::string identity_of_file(const std::string& path) {
    std::string boot;
    struct stat status {};
    if (!(std::ifstream("/proc/sys/kernel/random/boot_id") >> boot) || stat(path.c_str(), &status) != 0) return {};
    return fmt::format("{} {} {}", boot, status.st_dev, status.st_ino);
}

/// Tells the ranks of the first one's machine how to open a file of its process that has no name.
struct NamelessOffer {
    bool is_shared = false; ///< A file that is bound for a pipe or a device is not.
    std::string path = {}, identity = {};

    auto fields() { return std::tie(is_shared, path, identity); }
};

/// Gives the file its full size, and offers it.
NamelessOffer offer_to_other_ranks(const File& file, std::uint64_t size) {
    if (!storage_of_run().outputs->will_name(file)) return {};
    file.reserve(size);
    // An NFS client may fill up a page that lies past the end, over what another has written.
    const core::OpenDescriptor descriptor(file);
    if (ftruncate(descriptor.number(), off_t(size)) != 0)
        throw Error("{}: cannot be written: {}", file.name(), core::cause_of(errno));
    const std::string path = fmt::format("/proc/{}/fd/{}", getpid(), file.descriptor());
    return {true, path, identity_of_file(path)};
}

/// Returns nothing, on all ranks, unless all could open the file.
std::optional<File> open_without_name(core::Lockstep& lockstep, const NamelessOffer& offer, const File& own) {
    const bool is_in_reach = !offer.identity.empty() && identity_of_file(offer.path) == offer.identity;
    File shared(is_in_reach ? open(offer.path.c_str(), O_WRONLY | O_CLOEXEC) : -1, own.name());
    const bool opened = shared.descriptor() >= 0;
    if (!lockstep.agree(opened ? 1 : 0) || !opened) return std::nullopt;
    return shared;
}

/// Does the same by way of a hidden name, and warns if some rank cannot.
std::optional<File> open_by_name(core::Lockstep& lockstep, const File& own) {
    const std::string name =
        lockstep.texts_of_all(lockstep.is_first() ? storage_of_run().outputs->name_for_others(own) : "").front();
    const int descriptor = open(name.c_str(), O_WRONLY | O_CLOEXEC);
    const std::string own_fault = descriptor < 0 ? core::cause_of(errno) : "";
    File shared(descriptor, own.name());
    const std::vector<std::string> faults = lockstep.texts_of_all(own_fault);
    const auto fault = std::ranges::find_if_not(faults, &std::string::empty);
    if (fault == faults.end()) return shared;
    storage_of_run().warn(core::current_node()->index,
                          fmt::format("{}: rank {} cannot open it ({}), so the first rank writes it alone, which takes "
                                      "longer; write to a folder that all ranks share",
                                      own.name(), fault - faults.begin(), *fault));
    return std::nullopt;
}

/// Opens the first rank's file on each rank, or on none. Only ranks on other machines need a name for it, which a
/// killed run would leave behind.
std::optional<File> open_on_all_ranks(core::Lockstep& lockstep, const File& own, std::uint64_t size) {
    const std::string own_offer = lockstep.is_first() ? to_bytes(offer_to_other_ranks(own, size)) : "";
    const auto offer = from_bytes<NamelessOffer>(lockstep.texts_of_all(own_offer).front());
    if (!offer.is_shared) return std::nullopt;
    if (auto shared = open_without_name(lockstep, offer, own)) return shared;
    return open_by_name(lockstep, own);
}

} // namespace

void write_shares(const File& file, const FileParts& parts,
                  const std::function<void(const File&, std::size_t, std::size_t)>& write) {
    core::Lockstep* lockstep = core::current_lockstep();
    const auto shared = lockstep != nullptr ? open_on_all_ranks(*lockstep, file, parts.file_size) : std::nullopt;
    if (!shared) {
        // The file of any rank but the first is discarded, so its share is empty.
        const bool writes_all =
            lockstep == nullptr || lockstep->is_first() || !storage_of_run().outputs->will_name(file);
        if (writes_all) file.reserve(parts.file_size);
        write(file, writes_all ? 0 : parts.count, parts.count);
        return;
    }
    const auto [begin, end] = lockstep->own_steps({parts.count, parts.place});
    write(*shared, begin, end);
    storage::report_late_failure(*shared);
    // The first rank's flush does not reach what other machines still hold.
    if (storage_of_run().outputs->options().sync && !lockstep->is_first()) storage::flush_files({&*shared});
}

} // namespace voxflow
