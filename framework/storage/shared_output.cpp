#include "core/running_node.hpp"
#include "distributed/rank_lockstep.hpp"
#include "storage/outputs.hpp"

#include <voxflow/storage/shared_output.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <cstring>

namespace voxflow {

void write_shares(const File& file, const FileParts& parts,
                  const std::function<void(const File&, std::size_t, std::size_t)>& write) {
    detail::Team* team = detail::team_in_step();
    std::string name;
    if (team != nullptr && team->is_first()) {
        name = detail::current_account()->job->outputs->name_for_others(file);
        if (!name.empty()) file.reserve(parts.file_size);
        // An NFS client may fill up a page that lies past the end, over what another has written.
        if (!name.empty() && ftruncate(file.descriptor(), off_t(parts.file_size)) != 0) name.clear();
    }
    if (team != nullptr) name = team->text_of_first(name);
    const File shared(name.empty() ? -1 : open(name.c_str(), O_WRONLY | O_CLOEXEC), file.name());
    if (name.empty() || !team->agree(shared.descriptor() < 0 ? 0 : 1) || shared.descriptor() < 0) {
        file.reserve(parts.file_size);
        return write(file, 0, parts.count);
    }
    const auto [begin, end] = team->own_steps({parts.count, parts.place});
    write(shared, begin, end);
    if (close(dup(shared.descriptor())) != 0) // which is when NFS sends the data
        throw Error("{}: cannot be written: {}", file.name(), std::strerror(errno));
}

} // namespace voxflow
