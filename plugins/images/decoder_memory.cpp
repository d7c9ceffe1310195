#include "images/decoder_memory.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>

#include <cmath>
#include <condition_variable>
#include <mutex>

namespace voxflow::plugins::images {
namespace {

constexpr double negligible_bytes = 8 << 20, most_bytes_for_each_thread = 64 << 20;

struct LargeDecoders {
    std::mutex mutex;
    std::condition_variable one_has_ended;
    double bytes = 0;
};

LargeDecoders& large_decoders() {
    static LargeDecoders decoders;
    return decoders;
}

bool is_within_limit(double bytes) {
    try {
        require_memory(bytes, "decoding");
        return true;
    } catch (const Error&) {
        return false;
    }
}

} // namespace

bool is_little_memory(double bytes) {
    return bytes <= negligible_bytes || (bytes <= most_bytes_for_each_thread && is_within_limit(8 * bytes));
}

void require_decoder_memory(double bytes, const std::string& file) {
    if (bytes <= negligible_bytes) return;
    try {
        require_memory(bytes, "decoding it");
    } catch (const Error& error) {
        throw Error("{}: {}; raise that, or save the image as a TIFF with deflate or in small tiles", file,
                    error.what());
    }
}

DecoderTurn::DecoderTurn(double bytes) : bytes_(bytes > negligible_bytes ? std::ceil(bytes) : 0) {
    if (bytes_ == 0) return;
    LargeDecoders& others = large_decoders();
    std::unique_lock lock(others.mutex);
    // The decoders leave half of the limit to the rest of the run, unless one alone needs more.
    others.one_has_ended.wait(lock, [&] { return others.bytes == 0 || is_within_limit(2 * (others.bytes + bytes_)); });
    others.bytes += bytes_;
}

DecoderTurn::~DecoderTurn() {
    if (bytes_ == 0) return;
    LargeDecoders& others = large_decoders();
    const std::lock_guard lock(others.mutex);
    others.bytes -= bytes_;
    others.one_has_ended.notify_all();
}

} // namespace voxflow::plugins::images
