#pragma once

#include <voxflow/volume/lattice.hpp>

#include <bit>
#include <cstddef>
#include <string>
#include <vector>

namespace voxflow::plugins::mrc {

enum class Mode : std::int32_t { bytes = 0, int16 = 1, float32 = 2, uint16 = 6, float16 = 12, nibbles = 101 };

/// This is the start of a file, as MRC2014 lays it out. Sizes and start indices are in the order of the file: columns,
/// rows and sections. The cell and the origin are along x, y and z.
struct MrcHeader {
    std::array<std::int32_t, 3> size{};
    Mode mode = Mode::float32;
    std::array<std::int32_t, 3> start{};
    /// The cell is so many voxels long.
    std::array<std::int32_t, 3> sampling{};
    std::array<float, 3> cell_lengths{}, cell_angles{};
    /// This names the axis, from 1 for x, that columns, rows and sections each count along.
    std::array<std::int32_t, 3> axes{1, 2, 3};
    float least = 0, greatest = 0, mean = 0;
    std::int32_t space_group = 1, extended_bytes = 0;
    std::array<std::int32_t, 3> unused_before_version{};
    std::int32_t version = 20141;
    std::array<std::int32_t, 10> unused_after_version{};
    std::int32_t imod_stamp = 0, imod_flags = 0;
    std::array<std::int32_t, 9> unused_before_origin{};
    std::array<float, 3> origin{};
    std::array<char, 4> mark{'M', 'A', 'P', ' '};
    std::array<char, 4> machine_stamp{0x44, 0x44, 0, 0};
    float deviation = 0;
    std::int32_t label_count = 0;
    std::array<char, 800> labels{};

    /// Brings a header that has just been read into the machine's byte order, and returns that of the file. Throws if
    /// it is no header, or has a mode that cannot be read.
    std::endian settle();

    bool has_signed_bytes() const;
    /// Returns how many volumes the sections make. It is 1 unless the file is a stack of volumes.
    int frames() const;
    /// Returns whether the cell gives the size of a voxel.
    bool has_scale() const;
    /// Returns where the voxels of one frame are, in the order of the file.
    Lattice lattice(std::vector<std::string>& warnings) const;

    /// Sets size, cell, axes and origin. Returns false if the lattice is turned or mirrored in a way that MRC cannot
    /// hold, in which case the voxels keep only their shape.
    bool place(const Lattice& lattice);
};

static_assert(sizeof(MrcHeader) == 1024 && offsetof(MrcHeader, imod_stamp) == 152 &&
              offsetof(MrcHeader, origin) == 196);

} // namespace voxflow::plugins::mrc
