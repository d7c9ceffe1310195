#pragma once

#include <functional>
#include <string>

namespace voxflow::plugins::io {

/// Tells a writer how to store its numbers, once the user's options have been applied to the mesh at hand.
struct MeshEncoding {
    /// The file is written as text, if the format has both a text and a binary form.
    bool ascii = false;
    /// Positions are written as doubles, if the format has doubles.
    bool doubles = false;
    /// The writer reports here what it has found that it cannot store.
    std::function<void(std::string)> warn = [](const std::string&) {};
};

} // namespace voxflow::plugins::io
