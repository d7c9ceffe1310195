#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/storage/decoders.hpp>

#define ZLIB_CONST
#include <bzlib.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

namespace voxflow {
namespace {

/// Reads a file from an offset on, through a buffer.
class BufferedInput {
public:
    BufferedInput(const File& file, std::uint64_t offset) : file_(file), size_(file.size()), offset_(offset) {}
    BufferedInput(const BufferedInput&) = delete;
    BufferedInput& operator=(const BufferedInput&) = delete;

    const std::string& name() const { return file_.name(); }
    std::uint64_t offset() const { return offset_; }

    /// Returns some of the next bytes without consuming them. There are at least `least`, unless the file ends first.
    std::span<char> ahead(std::size_t least = 1) {
        if (unread_.size() < least && offset_ < size_) {
            unread_ = std::span(buffer_).first(std::min<std::uint64_t>(buffer_.size(), size_ - offset_));
            file_.read_at(offset_, std::as_writable_bytes(unread_));
        }
        return unread_;
    }
    bool starts_with(std::string_view magic) { return as_text(std::as_bytes(ahead(magic.size()))).starts_with(magic); }
    void skip(std::size_t count) {
        unread_ = unread_.subspan(count);
        offset_ += count;
    }
    /// Skips blanks and commas, and returns whether anything follows them.
    bool skip_separators() {
        while (!ahead().empty() && is_separator(unread_.front())) skip(1);
        return !unread_.empty();
    }
    static bool is_separator(char letter) {
        return letter == ' ' || letter == ',' || (letter >= '\t' && letter <= '\r');
    }

private:
    const File& file_;
    std::uint64_t size_, offset_;
    std::vector<char> buffer_ = std::vector<char>(64 << 10);
    std::span<char> unread_;
};

/// Decodes gzip, zlib or deflate data, and the gzip streams that directly follow them.
class Inflater {
public:
    Inflater(const File& file, std::uint64_t offset, Encoding encoding) : input_(file, offset), encoding_(encoding) {
        if (encoding == Encoding::gzip && !input_.starts_with(gzip_magic))
            throw Error("{}: there are no gzip data at byte {}", file.name(), offset);
        constexpr int either_wrapper = 32;
        const int window = encoding == Encoding::deflate ? -MAX_WBITS : MAX_WBITS + either_wrapper;
        if (inflateInit2(&stream_, window) != Z_OK) throw std::bad_alloc();
    }
    ~Inflater() { inflateEnd(&stream_); }

    std::size_t decode(std::span<std::byte> target) {
        stream_.next_out = reinterpret_cast<Bytef*>(target.data());
        stream_.avail_out = uInt(target.size());
        while (stream_.avail_out > 0 && !ended_) {
            const std::span<char> source = input_.ahead();
            stream_.next_in = reinterpret_cast<const Bytef*>(source.data());
            stream_.avail_in = uInt(source.size());
            const int status = inflate(&stream_, Z_NO_FLUSH);
            input_.skip(source.size() - stream_.avail_in);
            if (status == Z_BUF_ERROR)
                throw Error("{}: the file is cut short, in the middle of its {} data", input_.name(),
                            name_of(encoding_));
            if (status != Z_OK && status != Z_STREAM_END)
                throw Error("{}: the {} data are damaged ({})", input_.name(), name_of(encoding_), zError(status));
            if (status == Z_STREAM_END) {
                const bool another_stream = encoding_ != Encoding::deflate && input_.starts_with(gzip_magic);
                ended_ = !another_stream || inflateReset(&stream_) != Z_OK;
            }
        }
        return target.size() - stream_.avail_out;
    }

private:
    static constexpr std::string_view gzip_magic = "\x1f\x8b";

    BufferedInput input_;
    Encoding encoding_;
    z_stream stream_{};
    bool ended_ = false;
};

/// Decodes one bzip2 stream, or several that follow one another.
class Bunzipper {
public:
    Bunzipper(const File& file, std::uint64_t offset) : input_(file, offset) { start(); }
    ~Bunzipper() { BZ2_bzDecompressEnd(&stream_); }

    std::size_t decode(std::span<std::byte> target) {
        std::size_t done = 0;
        while (done < target.size() && !ended_) {
            const std::span<char> source = input_.ahead();
            stream_.next_in = source.data();
            stream_.avail_in = unsigned(source.size());
            stream_.next_out = reinterpret_cast<char*>(&target[done]);
            stream_.avail_out = unsigned(target.size() - done);
            const int status = BZ2_bzDecompress(&stream_);
            input_.skip(source.size() - stream_.avail_in);
            done = target.size() - stream_.avail_out;
            if (status < 0) throw Error("{}: the bzip2 data are damaged", input_.name());
            if (status == BZ_STREAM_END) {
                ended_ = !input_.starts_with("BZh");
                if (!ended_) {
                    BZ2_bzDecompressEnd(&stream_);
                    start();
                }
            } else if (source.empty() && done < target.size()) {
                throw Error("{}: the file is cut short, in the middle of its bzip2 data", input_.name());
            }
        }
        return done;
    }

private:
    void start() {
        if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
    }

    BufferedInput input_;
    bz_stream stream_{};
    bool ended_ = false;
};

std::size_t copy_bytes(BufferedInput& input, std::span<std::byte> target) {
    std::size_t done = 0;
    while (done < target.size() && !input.ahead().empty()) {
        const std::size_t count = std::min(target.size() - done, input.ahead().size());
        std::memcpy(&target[done], input.ahead().data(), count);
        input.skip(count);
        done += count;
    }
    return done;
}

std::size_t decode_hex(BufferedInput& input, std::span<std::byte> target) {
    for (std::size_t done = 0; done < target.size(); ++done) {
        unsigned byte = 0;
        for (int half = 0; half < 2; ++half) {
            if (!input.skip_separators()) return done;
            const char* letter = input.ahead().data();
            unsigned digit = 0;
            if (std::from_chars(letter, letter + 1, digit, 16).ec != std::errc{})
                throw Error("{}: byte {} is not a hexadecimal digit", input.name(), input.offset());
            input.skip(1);
            byte = byte * 16 + digit;
        }
        target[done] = std::byte(byte);
    }
    return target.size();
}

/// Returns the number that the whole word spells, if the type can hold it as it is written.
template <class T>
std::optional<T> plain_number(std::string_view word) {
    T value{};
    const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    return error == std::errc{} && stop == word.data() + word.size() ? std::optional(value) : std::nullopt;
}

/// Returns the number that a word spells in a type that is wide enough for any sample. It also knows the words that
/// Microsoft's C library prints for what is not finite.
std::optional<long double> wide_number(std::string_view word) {
    const std::string_view magnitude = word.substr(word.starts_with('-') ? 1 : 0);
    if (magnitude.starts_with("1.#INF")) return word.starts_with('-') ? -HUGE_VALL : HUGE_VALL;
    if (magnitude.starts_with("1.#IND") || magnitude.starts_with("1.#QNAN")) return NAN;
    return plain_number<long double>(word);
}

/// Returns the sample for a word that is no plain number of its type. A real that is too small becomes zero, and one
/// that is too large infinite. An integer may have a point or an exponent, but must be whole and within its range.
template <class T>
std::optional<T> unusual_number(std::string_view word) {
    using Limits = std::numeric_limits<T>;
    const std::optional<long double> wide = wide_number(word);
    if (!wide) return std::nullopt;
    if constexpr (std::is_floating_point_v<T>) {
        if (std::abs(*wide) > Limits::max()) return *wide < 0 ? -Limits::infinity() : Limits::infinity();
    } else {
        if (*wide != std::trunc(*wide) || *wide < Limits::min() || *wide > Limits::max()) return std::nullopt;
    }
    return T(*wide);
}

template <class T>
std::size_t decode_text(BufferedInput& input, std::span<std::byte> target) {
    constexpr std::size_t longest_number = 512;
    std::size_t done = 0;
    for (; done + sizeof(T) <= target.size() && input.skip_separators(); done += sizeof(T)) {
        const std::span<char> text = input.ahead(longest_number);
        // In XML, a tag may follow the last number directly.
        const auto ends_word = [](char letter) { return BufferedInput::is_separator(letter) || letter == '<'; };
        const char *first = text.data(), *end = std::find_if(first, first + text.size(), ends_word);
        const std::string_view word(first + (*first == '+' ? 1 : 0), end);
        std::optional<T> value = plain_number<T>(word);
        if (!value) value = unusual_number<T>(word);
        if (!value)
            throw Error("{}: the text at byte {} is not a number of type {}", input.name(), input.offset(),
                        name_of(sample_type_of<T>()));
        std::memcpy(&target[done], &*value, sizeof(T));
        input.skip(std::size_t(end - first));
    }
    return done;
}

} // namespace

std::string_view name_of(Encoding encoding) {
    constexpr std::array<std::string_view, 7> names{"raw", "gzip", "zlib", "deflate", "bzip2", "hex", "text"};
    return names.at(std::size_t(encoding));
}

Decoder decoder_of(const File& file, std::uint64_t offset, Encoding encoding, SampleType type) {
    if (encoding == Encoding::gzip || encoding == Encoding::zlib || encoding == Encoding::deflate)
        return std::bind_front(&Inflater::decode, std::make_shared<Inflater>(file, offset, encoding));
    if (encoding == Encoding::bzip2)
        return std::bind_front(&Bunzipper::decode, std::make_shared<Bunzipper>(file, offset));
    const auto decode = encoding == Encoding::raw ? copy_bytes
                        : encoding == Encoding::hex
                            ? decode_hex
                            : with_sample_type(type, []<class T>(T) { return &decode_text<T>; });
    return [decode, input = std::make_shared<BufferedInput>(file, offset)](std::span<std::byte> target) {
        return decode(*input, target);
    };
}

std::uint64_t decoded_size(const Decoder& decode) {
    std::vector<std::byte> buffer(32 << 10);
    std::uint64_t total = 0;
    for (std::size_t more = decode(buffer); more > 0; more = decode(buffer)) {
        check_cancelled();
        total += more;
    }
    return total;
}

} // namespace voxflow
