#pragma once

#include <voxflow/core/error.hpp>
#include <voxflow/core/files.hpp>
#include <voxflow/core/work.hpp>

#include <streambuf>
#include <vector>

namespace voxflow::plugins::vdb {

/// Lets a stream read a file. It differs from `std::filebuf` in three ways. It throws at the end of the file, which
/// OpenVDB would read past unawares. It notices a cancelled run. It tells its position without a system call, which
/// matters because OpenVDB asks for that at every leaf.
class FileBuffer final : public std::streambuf {
public:
    explicit FileBuffer(const File& file) : file_(file), size_(file.size()) {}

    std::uint64_t position() const { return start_ + std::uint64_t(gptr() - eback()); }
    /// Moves to byte `start`. The reader expects to stop at byte `end`, so nothing beyond that is fetched ahead.
    void move_to(std::uint64_t start, std::uint64_t end) {
        seekpos(off_type(start), std::ios::in);
        expected_end_ = end;
    }

protected:
    int_type underflow() override {
        check_cancelled();
        const std::uint64_t next = position();
        if (next >= size_) throw Error("the file is cut short, or damaged: it ends at byte {}", size_);
        const std::uint64_t end = expected_end_ > next ? std::min(expected_end_, size_) : size_;
        const auto length = std::min<std::uint64_t>(bytes_per_fetch, end - next);
        if (buffer_.size() < length) buffer_.resize(length);
        const std::span fetched(buffer_.data(), length);
        file_.read_at(next, std::as_writable_bytes(fetched));
        start_ = next;
        setg(fetched.data(), fetched.data(), fetched.data() + fetched.size());
        return traits_type::to_int_type(fetched.front());
    }

    pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode mode) override {
        const std::uint64_t base = from == std::ios::beg ? 0 : from == std::ios::cur ? position() : size_;
        return seekpos(off_type(base + std::uint64_t(offset)), mode);
    }

    pos_type seekpos(pos_type target, std::ios::openmode /*mode*/) override {
        const auto next = std::uint64_t(off_type(target));
        if (next > size_)
            throw Error("the file is cut short, or damaged: it refers to byte {}, but ends at byte {}", next, size_);
        if (next >= start_ && next - start_ <= std::uint64_t(egptr() - eback())) {
            setg(eback(), eback() + (next - start_), egptr());
        } else {
            start_ = next;
            setg(nullptr, nullptr, nullptr);
        }
        return target;
    }

private:
    static constexpr std::uint64_t bytes_per_fetch = 64 << 10;

    const File& file_;
    std::uint64_t size_;
    /// The buffer begins at this byte of the file.
    std::uint64_t start_ = 0;
    std::uint64_t expected_end_ = 0;
    std::vector<char> buffer_;
};

} // namespace voxflow::plugins::vdb
