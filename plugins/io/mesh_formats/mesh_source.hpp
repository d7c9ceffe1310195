#pragma once

#include <voxflow/core/files.hpp>
#include <voxflow/core/length_unit.hpp>
#include <voxflow/mesh/description.hpp>

#include <functional>

namespace voxflow::plugins::io {

/// A mesh reader takes its file from here, and reports its warnings, the other files that it opens, and the unit of
/// length, the objects and the materials if the file has them.
///
/// Every reader keeps polygons, attributes and the order of vertices. Its errors name the file, and the line or the
/// offset. It believes no count in a header before it has seen that the file is long enough for that count.
struct MeshSource {
    const File& file;
    std::function<void(std::string)> warn = [](const std::string&) {};
    std::function<void(const std::filesystem::path&)> depends_on = [](const std::filesystem::path&) {};
    std::function<void(LengthUnit)> set_unit = [](LengthUnit) {};
    std::function<void(MeshDescription)> describe = [](const MeshDescription&) {};

    /// Warns that the file's materials have something that a mesh cannot keep, such as "textures".
    void warn_of_lost_looks(const std::string& what) const {
        warn(file.name() + ": its materials lose these: " + what.substr(0, 300) +
             "; UVs are kept, so set them again in the program that opens the result");
    }
};

} // namespace voxflow::plugins::io
