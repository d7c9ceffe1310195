#pragma once

#include "vdb/file_stream.hpp"
#include "vdb/leaf_spreading.hpp"

#include <voxflow/volume/masks.hpp>

#include <openvdb/io/Compression.h>

namespace voxflow::plugins::vdb {

using LeafMask = openvdb::util::NodeMask<3>;

inline std::array<Word, LeafMask::WORD_COUNT> words_of(const LeafMask& mask) {
    std::array<Word, LeafMask::WORD_COUNT> words{};
    for (openvdb::Index word = 0; word < words.size(); ++word) words[word] = mask.getWord<Word>(word);
    return words;
}

/// Reads the values of a leaf from a file that stores only the active ones, as OpenVDB's `readCompressedValues` does.
/// That tests each voxel in turn, which takes longer than decompressing. This takes many voxels at a time.
template <class Value>
void read_masked_leaf(FileStream& stream, const LeafMask& active, const Value& background, bool as_half,
                      Value* values) {
    using namespace openvdb::io;
    const auto read_packed = [&](Value* target, openvdb::Index count) {
        if (as_half)
            HalfReader<RealToHalf<Value>::isReal, Value>::read(stream, target, count, getDataCompression(stream));
        else readData<Value>(stream, target, count, getDataCompression(stream));
    };
    const int layout = stream.read_plain<std::uint8_t>();
    if (layout == NO_MASK_AND_ALL_VALS) {
        read_packed(values, LeafMask::SIZE);
        return;
    }
    // An inactive voxel has the second of these values where `chosen` is on, and else the first.
    Value usual = layout == NO_MASK_OR_INACTIVE_VALS ? background : openvdb::math::negative(background),
          other = background;
    LeafMask chosen;
    if (layout == NO_MASK_AND_ONE_INACTIVE_VAL || layout == MASK_AND_ONE_INACTIVE_VAL ||
        layout == MASK_AND_TWO_INACTIVE_VALS)
        usual = stream.read_plain<Value>();
    if (layout == MASK_AND_TWO_INACTIVE_VALS) other = stream.read_plain<Value>();
    if (layout >= MASK_AND_NO_INACTIVE_VALS && layout <= MASK_AND_TWO_INACTIVE_VALS) chosen.load(stream);

    // Spreading reads some values beyond the stored ones.
    std::array<Value, LeafMask::SIZE + 8> packed;
    read_packed(packed.data(), active.countOn());
    if constexpr (sizeof(Value) == sizeof(std::uint32_t)) {
        spread_leaf(packed.data(),
                    {words_of(active), words_of(chosen), std::bit_cast<std::uint32_t>(usual),
                     std::bit_cast<std::uint32_t>(other)},
                    values);
    } else {
        const Value* next = packed.data();
        for (openvdb::Index word = 0; word < LeafMask::WORD_COUNT; ++word, values += word_bits) {
            const Word is_active = active.getWord<Word>(word), is_other = chosen.getWord<Word>(word) & ~is_active;
            std::fill_n(values, word_bits, usual);
            for_each_bit(is_other, [&](int bit) { values[bit] = other; });
            for_each_bit(is_active, [&](int bit) { values[bit] = *next++; });
        }
    }
}

} // namespace voxflow::plugins::vdb
