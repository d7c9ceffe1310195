#include "packing.hpp"

#include <voxflow/error.hpp>

#include <zlib.h>

#include <vector>

namespace voxflow::preview {

std::string base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text((bytes.size() + 2) / 3 * 4, '=');
    for (std::size_t first = 0; first < bytes.size(); first += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - first);
        std::uint32_t bits = 0;
        for (std::size_t byte = 0; byte < count; ++byte)
            bits |= std::uint32_t{std::uint8_t(bytes[first + byte])} << (16 - 8 * byte);
        for (std::size_t digit = 0; digit <= count; ++digit)
            text[first / 3 * 4 + digit] = digits[bits >> (18 - 6 * digit) & 63];
    }
    return text;
}

std::string packed(std::span<const std::uint32_t> words, std::size_t stride) {
    std::vector<Bytef> planes(4 * words.size());
    for (std::size_t index = 0; index < words.size(); ++index) {
        const std::uint32_t difference = words[index] - (index < stride ? 0 : words[index - stride]);
        const std::uint32_t folded = difference << 1 ^ (0 - (difference >> 31));
        for (std::size_t plane = 0; plane < 4; ++plane)
            planes[plane * words.size() + index] = Bytef(folded >> 8 * plane);
    }
    uLongf length = compressBound(planes.size());
    std::string deflated(length, '\0');
    const int status =
        compress2(reinterpret_cast<Bytef*>(deflated.data()), &length, planes.data(), planes.size(), Z_BEST_SPEED);
    if (status != Z_OK) throw Error("the page's data cannot be compressed: {}", zError(status));
    return base64(std::string_view(deflated).substr(0, length));
}

} // namespace voxflow::preview
