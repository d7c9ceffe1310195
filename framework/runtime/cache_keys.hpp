#pragma once

#include "runtime/node_call.hpp"

#include <map>
#include <mutex>

namespace voxflow::runtime {

/// Names what a node computes by all that it depends on. A file counts by its content, and a folder that a node says it
/// depends on by the status of each file within. It is safe from any thread.
class CacheKeys {
public:
    /// Returns a digest of the operator, the builds of its code, its settled parameters, the files that they name, and
    /// its inputs. The key is empty if an input has none.
    std::string of(const detail::NodeCall& call);
    /// Gives the outputs of a node that has run their keys. These extend the node's key by the names and contents of
    /// the further files that it has read.
    void name_outputs(const std::string& key, detail::NodeCall& call);
    /// Returns whether none of the files that a node depends on has changed since it went into a key. That matters
    /// because bricks are read from a file long after its key was made.
    bool files_unchanged(const detail::NodeCall& call) const;

private:
    /// A stamp is a file's inode, its size and the time of its last change of any kind, which no program can set back.
    using Stamp = std::array<std::int64_t, 4>;
    struct Known {
        Stamp stamp;
        std::string digest;
    };

    /// The flag says that the path is a folder which counts with all that it holds.
    using Input = std::pair<std::filesystem::path, bool>;
    using Files = std::map<Input, Known>;
    using FileSet = std::set<const Files::value_type*>;

    static Stamp stamp_of(const Input& input);
    std::string content_of(const Input& input);
    /// Returns the files that the node and all before it have read.
    FileSet files_behind(const detail::NodeCall& call) const;

    mutable std::mutex mutex_;
    Files files_;
    std::map<std::string, FileSet> files_of_outputs_; ///< An output is known here by its key.
};

} // namespace voxflow::runtime
