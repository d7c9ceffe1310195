#pragma once

#include "vdb/file_stream.hpp"

#include <openvdb/io/io.h>

#include <memory>

namespace voxflow::plugins::vdb {

/// Says where a file has the tree of a grid, and how that tree is encoded.
struct TreePlace {
    std::shared_ptr<const File> file;
    /// The tree starts at this byte, with its topology.
    std::uint64_t topology = 0;
    /// The values of the leaves lie between these two bytes. Both are 0 if the file does not say where.
    std::uint64_t leaves = 0, end = 0;
    std::uint32_t file_version = 0, compression = 0;
    /// All values of the tree are half floats, its background and its tiles too.
    bool half_grid = false;
};

/// Reads a tree's file, and carries the settings that OpenVDB's decoders look for in a stream. It keeps a pointer to
/// `background`.
template <class Value>
class TreeStream : public FileStream {
public:
    TreeStream(const TreePlace& place, const Value& background, std::uint64_t start) : FileStream(*place.file, start) {
        openvdb::io::setVersion(*this, {}, place.file_version);
        openvdb::io::setDataCompression(*this, place.compression);
        openvdb::io::setGridBackgroundValuePtr(*this, &background);
    }
};

} // namespace voxflow::plugins::vdb
