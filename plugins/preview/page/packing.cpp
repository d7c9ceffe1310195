#include "preview/page/packing.hpp"

#include <voxflow/core/error.hpp>

#include <boost/beast/core/detail/base64.hpp>
#include <zlib.h>

#include <vector>

namespace voxflow::plugins::preview {

std::string base64(std::string_view bytes) {
    std::string text(boost::beast::detail::base64::encoded_size(bytes.size()), 0);
    boost::beast::detail::base64::encode(text.data(), bytes.data(), bytes.size());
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

} // namespace voxflow::plugins::preview
