#pragma once

#include "dicom/decoder/messages.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>

namespace voxflow::plugins::dicom {

/// Returns how many bytes a segment of an RLE frame stands for. A run that is cut off counts for what it has.
inline std::size_t unpacked_size(std::string_view segment) {
    std::size_t size = 0;
    while (segment.size() >= 2) {
        const int header = static_cast<signed char>(segment.front()); // NOLINT(bugprone-signed-char-misuse)
        const std::size_t stored = header >= 0      ? std::min(std::size_t(header) + 1, segment.size() - 1)
                                   : header == -128 ? 0
                                                    : 1;
        size += header >= 0 || header == -128 ? stored : std::size_t(1 - header);
        segment.remove_prefix(1 + stored);
    }
    return size;
}

/// Tells whether a compressed frame goes on to its end. GDCM makes up the pixels of some that do not, without a word.
inline bool is_whole(const DecodeRequest& request, std::string_view frame) {
    if (request.codec != Codec::rle) return frame.rfind("\xff\xd9") != std::string_view::npos;
    // An RLE frame starts with the number of its segments, and the offset of each (DICOM PS3.5, G.5).
    std::array<std::uint32_t, 16> header{};
    if (frame.size() < sizeof header) return false;
    std::memcpy(header.data(), frame.data(), sizeof header);
    const std::size_t segments = header[0];
    if (segments != request.bits_allocated / 8 || segments >= header.size()) return false;
    for (std::size_t segment = 1; segment <= segments; ++segment) {
        const std::size_t start = header[segment], end = segment < segments ? header[segment + 1] : frame.size();
        if (start > end || end > frame.size() ||
            unpacked_size(frame.substr(start, end - start)) < std::size_t{request.columns} * request.rows)
            return false;
    }
    return true;
}

} // namespace voxflow::plugins::dicom
