#pragma once

#include <voxflow/core/error.hpp>
#include <voxflow/core/files.hpp>

#include <tiffio.h>

#include <array>
#include <exception>
#include <memory>
#include <optional>

namespace voxflow::plugins::images {

inline constexpr std::array tiff_suffixes{".tif", ".tiff", ".btf", ".tf2", ".tf8"};

/// A session has libtiff read one file, on one thread. It prints nothing, and its failures become errors that name the
/// file.
class TiffSession {
public:
    /// Starts at the directory at this offset, or else at the first.
    explicit TiffSession(const File& file, std::optional<std::uint64_t> directory = std::nullopt);
    TiffSession(const TiffSession&) = delete;
    TiffSession& operator=(const TiffSession&) = delete;

    TIFF* get() const { return tiff_.get(); }
    const File& file() const { return file_; }
    std::uint64_t file_size() const { return size_; }

    /// Moves to the next directory. Returns false if there is none.
    bool next_directory();
    /// Throws if a call has failed, and also where libtiff has made do with a file that ends early.
    void require(bool succeeded);

    /// Returns a field that has one value, or `otherwise` if it is missing. T must be the type that libtiff has for the
    /// tag.
    template <class T>
    T field(std::uint32_t tag, T otherwise) const {
        TIFFGetField(get(), tag, &otherwise);
        return otherwise;
    }

    /// Returns a field of one short as the file has it, even if libtiff has refused the value.
    std::optional<std::uint16_t> stored_short(std::uint16_t tag) const;
    /// Returns the text that describes the current directory. It is valid until the session moves on.
    std::string_view description() const { return field<const char*>(TIFFTAG_IMAGEDESCRIPTION, ""); }

    template <class... Values>
    [[noreturn]] void fail(fmt::format_string<Values...> message, Values&&... values) const {
        throw Error("{}: {}", file_.name(), fmt::format(message, std::forward<Values>(values)...));
    }

private:
    static tmsize_t read(thandle_t handle, void* target, tmsize_t count);
    static toff_t seek(thandle_t handle, toff_t offset, int from);
    static int on_error(TIFF* tiff, void* handle, const char* module, const char* format, va_list values);
    static int on_warning(TIFF* tiff, void* handle, const char* module, const char* format, va_list values);

    const File& file_;
    std::uint64_t size_, offset_ = 0;
    std::string message_;
    bool damaged_ = false;
    std::exception_ptr failure_;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

} // namespace voxflow::plugins::images
