#pragma once

namespace voxflow::plugins::io {

struct MeshWriteOptions {
    /// The file is written as text, if the format has both a text and a binary form.
    bool ascii = false;
    /// Positions are written as doubles, if the format has doubles.
    bool doubles = false;
};

} // namespace voxflow::plugins::io
