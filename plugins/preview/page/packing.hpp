#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace voxflow::plugins::preview {

std::string base64(std::string_view bytes);

/// Packs words into a short text, which `page/unpack.js` reads. From each word, the one `stride` places before it is
/// subtracted. The differences are folded so that small negative ones become small positive ones. Their lowest bytes
/// come first, then all second bytes, and so on. Those bytes are deflated, in zlib's format, and put in base64.
std::string packed(std::span<const std::uint32_t> words, std::size_t stride);

} // namespace voxflow::plugins::preview
