#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace voxflow::plugins::preview {

std::string base64(std::string_view bytes);

/// Words as short text, which `page/unpack.js` reads. Each word loses the one `stride` before it, the differences are
/// folded so that small negative ones are small, and their lowest bytes come first, then all second bytes, and so on.
/// That is deflated, in zlib's format, and put in base64.
std::string packed(std::span<const std::uint32_t> words, std::size_t stride);

} // namespace voxflow::plugins::preview
