#include "storage/replacements.hpp"

#include "storage/hidden_files.hpp"

#include <voxflow/core/error.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

namespace fs = std::filesystem;

namespace voxflow::storage {

Replacements::~Replacements() {
    for (const Done& done : done_)
        if (!done.earlier.empty()) unlink(done.earlier.c_str());
}

void Replacements::replace(const fs::path& source, const fs::path& target, const std::string& name) {
    std::error_code error;
    const fs::file_status status = fs::symlink_status(target, error);
    if (fs::is_directory(status)) throw Error("{}: cannot be written: it is a folder", name);
    Done done{name, target, fs::exists(status)};
    if (done.had_earlier && renameat2(AT_FDCWD, source.c_str(), AT_FDCWD, target.c_str(), RENAME_EXCHANGE) == 0) {
        done.earlier = source;
        done_.push_back(std::move(done));
        return;
    }
    // NFS cannot exchange names, but it has links.
    if (done.had_earlier) {
        const fs::path earlier = hidden_name_in(target.parent_path());
        if (link(target.c_str(), earlier.c_str()) == 0) done.earlier = earlier;
    }
    if (rename(source.c_str(), target.c_str()) != 0) {
        const std::string cause = std::strerror(errno);
        if (!done.earlier.empty()) unlink(done.earlier.c_str());
        throw Error("{}: cannot be written: {}", name, cause);
    }
    done_.push_back(std::move(done));
}

bool Replacements::try_move(Move move) {
    if (renameat2(AT_FDCWD, move.from.c_str(), AT_FDCWD, move.to.c_str(), move.flags) != 0) return false;
    moves_.push_back(std::move(move));
    return true;
}

void Replacements::replace_folder(const fs::path& source, const fs::path& target, const fs::path& spare,
                                  const std::string& name) {
    std::error_code error;
    const bool has_earlier = fs::exists(target, error);
    if (has_earlier && try_move({name, source, target, RENAME_EXCHANGE})) return;
    // NFS cannot exchange names, so there the target is absent for a moment.
    if ((has_earlier && !try_move({name, target, spare})) || !try_move({name, source, target}))
        throw Error("{}: cannot be written: {}", name, std::strerror(errno));
}

std::vector<std::string> Replacements::undo() {
    std::vector<std::string> lasting;
    for (; !moves_.empty(); moves_.pop_back()) {
        const Move& move = moves_.back();
        if (renameat2(AT_FDCWD, move.to.c_str(), AT_FDCWD, move.from.c_str(), move.flags) != 0)
            lasting.push_back(move.name);
    }
    for (const Done& done : std::exchange(done_, {})) {
        if (!done.had_earlier) {
            if (unlink(done.target.c_str()) != 0) lasting.push_back(done.name);
        } else if (done.earlier.empty()) {
            lasting.push_back(done.name);
        } else if (rename(done.earlier.c_str(), done.target.c_str()) != 0) {
            lasting.push_back(
                fmt::format("{} (until the next run, the earlier file is {})", done.name, done.earlier.string()));
        }
    }
    return lasting;
}

} // namespace voxflow::storage
