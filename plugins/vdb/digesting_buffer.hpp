#pragma once

#include <voxflow/core/files.hpp>

#include <fmt/core.h>
#include <xxhash.h>

#include <memory>
#include <streambuf>
#include <string>

namespace voxflow::plugins::vdb {

/// Lets a stream append to a file, and derives a UUID from all that it has written. The stream can tell its position,
/// but not change it. A failed write throws the file's own error.
class DigestingBuffer final : public std::streambuf {
public:
    explicit DigestingBuffer(File& file) : file_(file) {
        if (!digest_) throw std::bad_alloc();
        XXH3_128bits_reset(digest_.get());
    }

    /// Writes what is still held back, and returns the UUID as 36 characters. Its version is 8, which RFC 9562 keeps
    /// for UUIDs that a program makes in its own way.
    std::string finish() {
        write_pending();
        const XXH128_hash_t hash = XXH3_128bits_digest(digest_.get());
        std::string text = fmt::format("{:016x}{:016x}", hash.high64, (hash.low64 >> 2) | (std::uint64_t{1} << 63));
        text[12] = '8';
        for (const std::size_t place : {20, 16, 12, 8}) text.insert(place, "-");
        return text;
    }

protected:
    std::streamsize xsputn(const char* bytes, std::streamsize count) override {
        const std::string_view text(bytes, std::size_t(count));
        if (pending_.size() + text.size() > most_pending) write_pending();
        if (text.size() > most_pending) write(text);
        else pending_.append(text);
        return count;
    }

    int_type overflow(int_type letter) override {
        if (letter != traits_type::eof()) pending_ += traits_type::to_char_type(letter);
        return traits_type::not_eof(letter);
    }

    pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode /*mode*/) override {
        return offset == 0 && from == std::ios::cur ? off_type(written_ + pending_.size()) : off_type(-1);
    }

private:
    static constexpr std::size_t most_pending = 64 << 10;

    void write(std::string_view bytes) {
        XXH3_128bits_update(digest_.get(), bytes.data(), bytes.size());
        file_.append(bytes);
        written_ += bytes.size();
    }

    void write_pending() {
        write(pending_);
        pending_.clear();
    }

    File& file_;
    std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> digest_{XXH3_createState(), XXH3_freeState};
    std::string pending_;
    std::uint64_t written_ = 0;
};

} // namespace voxflow::plugins::vdb
