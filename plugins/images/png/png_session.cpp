#include "images/png/png_session.hpp"

#include <voxflow/volume/lattice.hpp>

namespace voxflow::plugins::images {

PngSession::PngSession(const File& file, Mode mode) : file_(file), mode_(mode) {
    const auto on_error = [](png_structp png, png_const_charp message) {
        static_cast<PngSession*>(png_get_error_ptr(png))->message_ = message;
        png_longjmp(png, 1);
    };
    const auto create = mode == Mode::read ? png_create_read_struct : png_create_write_struct;
    png_ = create(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {});
    info_ = png_create_info_struct(png_);
    if (info_ == nullptr) throw std::bad_alloc();
    png_set_user_limits(png_, Lattice::max_size, Lattice::max_size);
    if (mode == Mode::read) png_set_read_fn(png_, this, transfer);
    else png_set_write_fn(png_, this, transfer, [](png_structp) {});
}

PngSession::~PngSession() {
    if (mode_ == Mode::read) png_destroy_read_struct(&png_, &info_, nullptr);
    else png_destroy_write_struct(&png_, &info_);
}

void PngSession::fail() const {
    if (failure_) std::rethrow_exception(failure_);
    throw Error("{}: {}: {}", file_.name(), mode_ == Mode::read ? "not a valid PNG file" : "cannot be written",
                message_);
}

void PngSession::transfer(png_structp png, png_bytep bytes, std::size_t count) {
    auto& self = *static_cast<PngSession*>(png_get_io_ptr(png));
    try {
        const auto part = std::as_writable_bytes(std::span(bytes, count));
        if (self.mode_ == Mode::read) self.file_.read_at(self.offset_, part);
        else self.file_.write_at(self.offset_, as_text(part));
        self.offset_ += count;
        return;
    } catch (...) {
        self.failure_ = std::current_exception();
    }
    png_longjmp(png, 1);
}

} // namespace voxflow::plugins::images
