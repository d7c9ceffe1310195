#pragma once

#include "images/tiff/cell_stream.hpp"

namespace voxflow::plugins::images {

/// Says how a page's cells are decoded, and what that takes.
struct DecodingPlan {
    enum class Way {
        whole_cells, ///< libtiff decodes a cell at once, which is the fastest.
        scanlines,   ///< libtiff decodes a strip row by row, and holds its compressed bytes.
        streams      ///< Each cell has a `CellStream`.
    };

    /// Returns the fastest plan that takes little memory, or else the one that takes least, for reading so many planes
    /// of the page side by side. Throws if even that is past a limit.
    static DecodingPlan for_page(const TiffPage& page, std::size_t planes);

    Way way;
    /// So many rows are decoded at a time. They never come from two rows of cells.
    std::uint32_t slab_height;
    double memory;
};

/// Decompresses the rows of a page, one slab at a time. The samples have the machine's byte order.
class StoredRows {
public:
    /// Reads `planes` planes from `first_plane` on. A page that is not planar has one.
    StoredRows(const File& file, const TiffPage& page, DecodingPlan plan, std::uint16_t first_plane,
               std::size_t planes);

    TiffSession& session() { return *sessions_.front(); }

    /// Decodes the slab that starts at row `y`, and returns its height. That row must be the first of a cell, or follow
    /// the last slab.
    std::uint32_t read_slab(std::uint32_t y);
    /// Returns a row of the slab, within one cell. The further rows of that cell follow it.
    const std::byte* row(std::size_t plane, std::uint32_t column, std::uint32_t row) const;

private:
    std::size_t slot_of(std::size_t plane, std::uint32_t column) const { return plane * page_.columns() + column; }
    void read_cell(std::size_t plane, std::uint32_t column, std::uint32_t y, std::uint32_t rows);

    const TiffPage& page_;
    DecodingPlan plan_;
    std::uint16_t first_plane_;
    std::size_t planes_, row_bytes_;
    /// libtiff keeps its place in only one strip, so scanlines take a session for each plane.
    std::vector<std::unique_ptr<TiffSession>> sessions_;
    /// Each cell of the slab has a slot in these two.
    std::vector<std::unique_ptr<CellStream>> streams_;
    std::vector<std::byte> slab_;
};

} // namespace voxflow::plugins::images
