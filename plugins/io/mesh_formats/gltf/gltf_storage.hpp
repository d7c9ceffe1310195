#pragma once

#include "io/mesh_formats/mesh_source.hpp"

#include <optional>
#include <vector>

namespace voxflow::plugins::io {

/// Finds the JSON of a glTF or GLB file, and the bytes of its buffers. Errors do not name the file.
class GltfStorage {
public:
    explicit GltfStorage(const MeshSource& source);

    std::string json() const;
    /// Returns the first `length` bytes of a buffer. They are in its URI, or in the file that this names, which is
    /// looked for only from the glTF file's folder. The first buffer of a GLB file needs no URI.
    std::vector<unsigned char> buffer(std::size_t index, std::string_view uri, std::uint64_t length) const;

private:
    struct Stretch {
        std::uint64_t offset = 0, length = 0;
    };

    void find_chunks();
    std::filesystem::path file_named(std::string_view uri) const;

    const MeshSource& source_;
    Stretch json_;
    std::optional<Stretch> binary_;
};

} // namespace voxflow::plugins::io
