#pragma once

#include <optional>
#include <string_view>

namespace voxflow {

/// Says what a volume's samples mean. An sdf is negative inside. A mask, and only a mask, is stored as bits. A vector
/// volume has three components, as <voxflow/volume/vectors.hpp> describes.
enum class Kind { scalar, sdf, mask, labels, vector };

std::string_view name_of(Kind kind);
std::optional<Kind> kind_named(std::string_view name);

} // namespace voxflow
