#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/storage/decoded_content.hpp>

namespace voxflow {
namespace {

constexpr std::size_t step_bytes = 256 << 10;

/// Returns the most bytes that one stored byte can be decoded to.
std::uint64_t best_ratio(Encoding encoding) {
    switch (encoding) {
    case Encoding::gzip:
    case Encoding::zlib:
    case Encoding::deflate: return 1032;
    case Encoding::bzip2: return 46'000'000; // This is all that one bzip2 block can hold.
    default: return sizeof(double);
    }
}

} // namespace

CheckedDecoder::CheckedDecoder(const File& file, std::uint64_t offset, Encoding encoding, SampleType type, Size size)
    : file_(file), encoding_(encoding), size_(size) {
    const std::uint64_t stored = file.size() - std::min(offset, file.size());
    if (size.promised / best_ratio(encoding) > stored)
        throw Error("{}: the header promises {} bytes of samples, which {} bytes of {} data cannot hold", file.name(),
                    size.promised, stored, name_of(encoding));
    decode_ = decoder_of(file, offset, encoding, type);
}

std::span<const std::byte> CheckedDecoder::next() {
    buffer_.resize(std::min<std::uint64_t>(step_bytes, size_.wanted - done_));
    if (buffer_.empty()) return {};
    const std::size_t count = decode_(buffer_);
    done_ += count;
    if (count < buffer_.size() || done_ == size_.wanted) {
        // The rest is decoded too, since it gives the total size and the checksum is at the very end.
        const std::uint64_t total = done_ + decoded_size(decode_);
        if (total < size_.promised || (size_.exact && total > size_.promised))
            throw Error("{}: the samples should end at byte {}, but the {} data hold {}", file_.name(), size_.promised,
                        name_of(encoding_), total);
    }
    return buffer_;
}

void DecodedContent::read_at(std::uint64_t offset, std::span<std::byte> target) {
    while (available_ < offset + target.size()) {
        check_cancelled();
        const std::lock_guard lock(decoding_);
        if (failure_) std::rethrow_exception(failure_);
        if (available_ >= offset + target.size()) break;
        try {
            const std::span<const std::byte> more = decoder_.next();
            decoded_.append(as_text(more));
            available_ += more.size();
        } catch (const Error&) {
            failure_ = std::current_exception();
            throw;
        }
    }
    decoded_.read_at(offset, target);
}

} // namespace voxflow
