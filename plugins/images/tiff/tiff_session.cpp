#include "images/tiff/tiff_session.hpp"

#include "images/decoder_memory.hpp"

#include <array>

namespace voxflow::plugins::images {
namespace {

TiffSession& session_of(void* handle) { return *static_cast<TiffSession*>(handle); }

std::string printed(const char* format, va_list values) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, values);
    return text.data();
}

} // namespace

TiffSession::TiffSession(const File& file, std::optional<std::uint64_t> directory) : file_(file), size_(file.size()) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    if (!options) throw std::bad_alloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), tmsize_t(std::max(max_buffer_bytes, size_)));
    // In the mode, "m" turns memory mapping off, "C" splits long uncompressed strips into short ones, and "h" reads no
    // directory yet.
    tiff_.reset(TIFFClientOpenExt(
        "TIFF", directory ? "rmCh" : "rmC", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; }, seek,
        [](thandle_t) { return 0; }, [](thandle_t handle) { return toff_t{session_of(handle).size_}; }, nullptr,
        nullptr, options.get()));
    require(tiff_ != nullptr);
    if (directory) require(TIFFSetSubDirectory(get(), *directory) != 0);
}

bool TiffSession::next_directory() {
    if (TIFFLastDirectory(get()) != 0) return false;
    require(TIFFReadDirectory(get()) != 0);
    return true;
}

void TiffSession::require(bool succeeded) {
    if (failure_) std::rethrow_exception(failure_);
    if (!succeeded || damaged_) fail("not a valid TIFF file: {}", message_.empty() ? "it is damaged" : message_);
    message_.clear();
}

std::optional<std::uint16_t> TiffSession::stored_short(std::uint16_t tag) const {
    const auto short_at = [&](std::uint64_t offset) {
        std::uint16_t value = 0;
        file_.read_at(offset, std::as_writable_bytes(std::span(&value, 1)));
        if (TIFFIsByteSwapped(get()) != 0) TIFFSwabShort(&value);
        return value;
    };
    // A directory starts with its number of fields. Each has a tag, a type, a count and a value.
    const bool big = TIFFIsBigTIFF(get()) != 0;
    const std::uint64_t word = big ? 8 : 4, start = TIFFCurrentDirOffset(get());
    const int count = short_at(big && TIFFIsBigEndian(get()) != 0 ? start + 6 : start);
    for (int index = 0; index < count; ++index) {
        const std::uint64_t field = start + (big ? 8 : 2) + std::uint64_t(index) * (4 + 2 * word);
        if (short_at(field) == tag && short_at(field + 2) == TIFF_SHORT) return short_at(field + 4 + word);
    }
    return std::nullopt;
}

tmsize_t TiffSession::read(thandle_t handle, void* target, tmsize_t count) {
    TiffSession& self = session_of(handle);
    try {
        self.file_.read_at(self.offset_, {static_cast<std::byte*>(target), std::size_t(count)});
        self.offset_ += std::uint64_t(count);
        return count;
    } catch (...) {
        self.failure_ = std::current_exception();
        return 0;
    }
}

toff_t TiffSession::seek(thandle_t handle, toff_t offset, int from) {
    TiffSession& self = session_of(handle);
    self.offset_ = offset + (from == SEEK_SET ? 0 : from == SEEK_CUR ? self.offset_ : self.size_);
    return self.offset_;
}

int TiffSession::on_error(TIFF* /*tiff*/, void* handle, const char* /*module*/, const char* format, va_list values) {
    if (session_of(handle).message_.empty()) session_of(handle).message_ = printed(format, values);
    return 1;
}

int TiffSession::on_warning(TIFF* /*tiff*/, void* handle, const char* /*module*/, const char* format, va_list values) {
    // The JPEG, fax and PackBits codecs only warn of damage, and make up the pixels.
    const std::string text = printed(format, values);
    for (const std::string_view start : {"Premature ", "Corrupt JPEG", "Line length mismatch", "Terminating PackBits"})
        if (text.starts_with(start)) {
            session_of(handle).message_ = text;
            session_of(handle).damaged_ = true;
        }
    return 1;
}

} // namespace voxflow::plugins::images
