#pragma once

#include <voxflow/core/files.hpp>

#include <functional>

namespace voxflow {

/// Describes the parts of a file, whose positions in it are known beforehand.
struct FileParts {
    std::uint64_t file_size = 0;
    std::size_t count = 0;
    /// Gives the place of a part, as `Brick::place` or `Mesh::place` does.
    std::function<double(std::size_t)> place;
};

/// Reserves room in a file from `context.create`, and calls `write(file, begin, end)` once, to put the parts from
/// `begin` to before `end` in it with `write_at`. That is all of them, but under MPI each rank gets its share if the
/// operator has declared `writes_shares`. Do not read the file back.
void write_shares(const File& file, const FileParts& parts,
                  const std::function<void(const File&, std::size_t begin, std::size_t end)>& write);

} // namespace voxflow
