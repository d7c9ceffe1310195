#pragma once

#include "io/mesh_formats/mesh_encoding.hpp"

#include <voxflow/core/files.hpp>
#include <voxflow/mesh/attributes.hpp>

#include <atomic>
#include <cmath>
#include <limits>

namespace voxflow::plugins::io {

/// Gives a writer the normals, UVs and colours of a mesh as numbers that any reader takes, and remembers whether it had
/// to replace some. Several threads may use it at once.
class FiniteShading {
public:
    /// Returns a component of an attribute, or the attribute's default if that is NaN or too large for a float.
    double value(const Attribute& attribute, std::size_t element, std::size_t part) {
        const double number = attribute[element][part];
        if (std::abs(number) <= double(std::numeric_limits<float>::max())) return number;
        replaced_.store(true, std::memory_order_relaxed);
        return default_value(attribute);
    }

    /// Returns the first components of an attribute in the same way.
    template <std::size_t count>
    std::array<double, count> values(const Attribute& attribute, std::size_t element) {
        std::array<double, count> numbers{};
        for (std::size_t part = 0; part < count; ++part) numbers[part] = value(attribute, element, part);
        return numbers;
    }

    void warn_if_replaced(const File& file, const MeshEncoding& encoding) const {
        if (replaced_)
            encoding.warn(file.name() + " cannot hold normals, UVs or colours that are not finite, so they were " +
                          "replaced; PLY can hold them");
    }

private:
    std::atomic<bool> replaced_ = false;
};

} // namespace voxflow::plugins::io
