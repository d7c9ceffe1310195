#pragma once

#include "preview/snapshot/image.hpp"

#include <voxflow/core/files.hpp>

#include <png.h>

namespace voxflow::plugins::preview {

/// Writes a PNG file row by row, from the top.
class PngWriter {
public:
    /// The file must outlive the writer.
    PngWriter(File& file, ImageSize size);
    PngWriter(const PngWriter&) = delete;
    PngWriter& operator=(const PngWriter&) = delete;
    ~PngWriter();

    /// The last row ends the file.
    void add_row(std::span<const Color> row);

private:
    template <class Calls>
    void encode(Calls calls);

    File& file_;
    ImageSize size_;
    int rows_added_ = 0;
    png_structp png_ = nullptr;
    png_infop info_ = nullptr;
    std::vector<png_byte> row_;
    std::string encoded_; ///< These bytes have not been written to the file yet.
    std::string failure_;
};

} // namespace voxflow::plugins::preview
