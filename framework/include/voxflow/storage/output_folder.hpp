#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace voxflow {

/// Tells the folders of one format from all others, so that an output never replaces anything else.
struct FolderKind {
    std::string name; ///< Messages say "it is no Zarr store" for the name "Zarr store".
    /// Each such folder has one of these files at its top.
    std::vector<std::string> marks;
    /// Says whether the file at `folder / name` is a part of such a folder. A folder with any other is not replaced.
    std::function<bool(const std::filesystem::path& folder, const std::filesystem::path& name)> owns;
};

/// This is a new folder, which takes its place whole when the run has succeeded. It is for use within an operator, and
/// under MPI all ranks that run the operator must make the same calls of the constructor and of `write_shares`.
class OutputFolder {
public:
    /// Throws if something is at `path` that is neither an empty folder nor one of this kind. To be replaced, the
    /// folder needs a `VolumeFormat` that names its kind.
    OutputFolder(const std::filesystem::path& path, const FolderKind& kind);

    /// Calls `step` for each index below `count`, on all threads. Under MPI each rank takes its share, by `place` as in
    /// `FileParts`, which may be null. It returns when all ranks are done.
    void write_shares(std::size_t count, const std::function<double(std::size_t)>& place,
                      const std::function<void(std::size_t)>& step) const;

    /// Writes a new file such as "c/0/1", and makes the folders above it. Call it within a step.
    void write(const std::string& name, std::string_view bytes) const;
    /// Returns what any rank has written in an earlier `write_shares`, or nothing. Call it within a step.
    std::optional<std::string> read(const std::string& name) const;

private:
    struct State;
    std::shared_ptr<State> state_;
};

} // namespace voxflow
