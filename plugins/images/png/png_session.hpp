#pragma once

#include <voxflow/core/error.hpp>
#include <voxflow/core/files.hpp>

#include <png.h>

#include <exception>

namespace voxflow::plugins::images {

/// A session has libpng read or write one file. It prints nothing, and its failures become errors that name the file.
class PngSession {
public:
    enum class Mode { read, write };

    PngSession(const File& file, Mode mode);
    PngSession(const PngSession&) = delete;
    PngSession& operator=(const PngSession&) = delete;
    ~PngSession();

    /// Runs `calls(png, info)`. libpng fails by a long jump out of `calls`, which must therefore hold nothing that has
    /// a destructor.
    template <class Calls>
    void run(Calls&& calls) {
        if (setjmp(png_jmpbuf(png_)) != 0) fail();
        calls(png_, info_);
    }

private:
    [[noreturn]] void fail() const;
    /// Reads or writes bytes for libpng. No exception may pass through libpng, so one is kept for `fail` to throw.
    static void transfer(png_structp png, png_bytep bytes, std::size_t count);

    const File& file_;
    Mode mode_;
    std::uint64_t offset_ = 0;
    std::string message_;
    std::exception_ptr failure_;
    png_structp png_;
    png_infop info_;
};

} // namespace voxflow::plugins::images
