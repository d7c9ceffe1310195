#pragma once

#include <voxflow/core/error.hpp>
#include <voxflow/core/files.hpp>

#include <atomic>
#include <mutex>
#include <optional>

namespace voxflow::storage {

struct Span {
    std::uint64_t offset = 0, size = 0;
};

inline std::string read_span(const File& file, const Span& span) {
    std::string bytes(span.size, 0);
    file.read_at(span.offset, std::as_writable_bytes(std::span(bytes)));
    return bytes;
}

/// Puts bytes aside in a scratch file, which is made when first needed. It is safe from any thread.
class Spool {
public:
    Span append(std::string_view bytes) {
        const Span span{end_.fetch_add(bytes.size()), bytes.size()};
        overwrite(span, bytes);
        return span;
    }
    /// Puts other bytes in the place of a span, which they must fit.
    void overwrite(const Span& span, std::string_view bytes) {
        try {
            file().write_at(span.offset, bytes);
        } catch (const Error& error) {
            throw Error("{}; name a folder with more room with --scratch, or raise --memory", error.what());
        }
    }
    std::string read(const Span& span) { return read_span(file(), span); }

    void read(const Span& span, std::span<std::byte> target) { file().read_at(span.offset, target); }

private:
    const File& file() {
        const std::lock_guard lock(mutex_);
        if (!file_) file_.emplace(File::scratch());
        return *file_;
    }

    std::mutex mutex_;
    std::optional<File> file_;
    std::atomic<std::uint64_t> end_ = 0;
};

} // namespace voxflow::storage
