#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace voxflow {

/// Returns the base64 text of RFC 4648, with its padding.
std::string to_base64(std::string_view bytes);

/// Returns the bytes of base64 text, with or without padding. Throws if it has any other character.
std::vector<unsigned char> from_base64(std::string_view text);

} // namespace voxflow
