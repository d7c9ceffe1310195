#pragma once

#include <cstdint>
#include <string>

namespace voxflow::plugins::images {

/// A decoder may hold at most this many bytes of pixels at once, whatever a header asks for.
constexpr std::uint64_t max_buffer_bytes = 512 << 20;

/// Returns whether so many bytes are little beside the run's memory limit, so that every thread may hold them.
bool is_little_memory(double bytes);

/// Throws unless the memory limit has room for one decoder of this size. The message names the file and the remedy.
void require_decoder_memory(double bytes, const std::string& file);

/// A decoder holds one of these while it works. Large decoders take turns where together they would outgrow the memory
/// limit.
class DecoderTurn {
public:
    explicit DecoderTurn(double bytes);
    DecoderTurn(const DecoderTurn&) = delete;
    DecoderTurn& operator=(const DecoderTurn&) = delete;
    ~DecoderTurn();

private:
    /// This is zero for a decoder that is too small to count.
    double bytes_;
};

} // namespace voxflow::plugins::images
