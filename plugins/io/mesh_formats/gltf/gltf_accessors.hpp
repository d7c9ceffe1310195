#pragma once

#include "io/mesh_formats/gltf/gltf_document.hpp"

#include <voxflow/mesh/mesh_data.hpp>

namespace voxflow::plugins::io {

/// Decodes the arrays of numbers that a glTF file holds.
class GltfAccessors {
public:
    explicit GltfAccessors(const tinygltf::Model& model);

    /// Returns the items of an accessor, which must have at least so many numbers each. Integers become fractions if
    /// the accessor is normalised, or if `fractions` says that they can mean nothing else.
    Attribute read(int index, int least_width, bool fractions = false) const;

private:
    std::vector<double> numbers_in(int view_index, std::size_t offset, std::size_t count, std::size_t width,
                                   int component, bool normalised) const;

    const tinygltf::Model& model_;
    std::size_t stored_bytes_ = 0;
};

} // namespace voxflow::plugins::io
