#include "volume/leaf_samples.hpp"

#include <voxflow/core/serialise.hpp>
#include <voxflow/volume/leaves.hpp>

#include <algorithm>

namespace voxflow {

using volume::is_same_value;

namespace {

/// Returns the cells of the leaves that lie wholly within a box.
Box whole_cells_of(const Box& box) {
    constexpr Index3 one = Index3::all(1);
    return {SparseBlock::tiling.cell_of(box.min - one) + one, SparseBlock::tiling.cell_of(box.max + one) - one};
}

/// Sets whole leaves of a mask. The 64 rows of a line of leaves are first folded into two, whose bytes tell which of
/// the leaves have one value.
void paste_leaves_of_bits(const Block& mask, const Box& cells, SparseBlock& target) {
    constexpr int side = SparseBlock::side;
    const Block source = mask.box().min.x % side == 0 ? mask : mask.reframed(SparseBlock::tiling.voxels_of(cells));
    const int skipped = cells.min.x - source.box().min.x / side, count = cells.size().x;
    for_each_row(cells, [&](int y, int z) {
        std::array<const Word*, std::size_t{side} * side> rows;
        for (int row = 0; row < side * side; ++row)
            rows[std::size_t(row)] = source.bits(y * side + row % side, z * side + row / side);
        for (int word = skipped / side; word * side < skipped + count; ++word) {
            Word any = 0, all = ~Word{0};
            for (const Word* row : rows) {
                any |= row[word];
                all &= row[word];
            }
            for (int byte = std::max(skipped, word * side); byte < std::min(skipped + count, (word + 1) * side);
                 ++byte) {
                const Index3 cell{cells.min.x + byte - skipped, y, z};
                const auto byte_of = [shift = byte % side * side](Word bits) { return std::uint8_t(bits >> shift); };
                if (byte_of(any) == 0 || byte_of(all) == UINT8_MAX) {
                    target.fill_leaf(cell, byte_of(any) == 0 ? 0 : 1);
                    continue;
                }
                auto* leaf = target.writable_leaf<std::uint8_t>(cell);
                for (const Word* row : rows) *leaf++ = byte_of(row[word]);
            }
        }
    });
}

} // namespace

SparseBlock::SparseBlock(const Box& box, SampleType type, double value)
    : box_(box), cells_(tiling.cells_of(box)), type_(type),
      leaf_words_(volume::words_of_leaf(type)), values_{volume::representable(type, value)} {}

SparseBlock::SparseBlock(const Block& block) : SparseBlock(block.box(), block.type(), block.uniform().value_or(0)) {
    if (!block.uniform()) whole_ = block;
}

std::size_t SparseBlock::byte_count() const {
    return sizeof *this + whole_.bytes().size() + slots_.size() * sizeof(std::int32_t) +
           values_.size() * sizeof(double) + samples_.size() * sizeof(Word);
}

std::optional<double> SparseBlock::uniform(const Box& region) const {
    if (is_whole()) return std::nullopt;
    if (slots_.empty()) return values_.front();
    const Box cells = tiling.cells_of(region);
    if (cells.empty()) return std::nullopt;
    const std::int32_t first = slot_of(cells.min);
    if (first >= 0) return std::nullopt;
    const double value = values_[std::size_t(~first)];
    const auto agrees = [&](std::int32_t slot) {
        return slot == first || (slot < 0 && is_same_value(values_[std::size_t(~slot)], value));
    };
    for (int z = cells.min.z; z <= cells.max.z; ++z)
        for (int y = cells.min.y; y <= cells.max.y; ++y) {
            const std::int32_t* row = &slots_[number_of({cells.min.x, y, z})];
            if (!std::all_of(row, row + cells.size().x, agrees)) return std::nullopt;
        }
    return value;
}

double SparseBlock::at(Index3 voxel) const {
    if (!box_.contains(voxel)) throw Error("voxel {}, {}, {} is not in the block", voxel.x, voxel.y, voxel.z);
    return block({voxel, voxel}).at(voxel);
}

void SparseBlock::make_slots() {
    if (is_whole()) *this = in_leaves();
    if (slots_.empty()) slots_.assign(std::size_t(cells_.count()), ~0);
}

std::int32_t SparseBlock::slot_for(double value) {
    // A block seldom has more than three values, so only the first few and the latest are compared.
    for (std::size_t index = 0; index < std::min<std::size_t>(values_.size(), 4); ++index)
        if (is_same_value(values_[index], value)) return ~std::int32_t(index);
    if (!is_same_value(values_.back(), value)) values_.push_back(value);
    return ~std::int32_t(values_.size() - 1);
}

Word* SparseBlock::store(Index3 cell) {
    make_slots();
    std::int32_t& slot = slots_[number_of(cell)];
    if (slot < 0) {
        const double value = values_[std::size_t(~slot)];
        slot = std::int32_t(samples_.size() / leaf_words_);
        samples_.resize(samples_.size() + leaf_words_);
        if (!is_same_value(value, 0))
            volume::fill_leaf_region(&samples_[std::size_t(slot) * leaf_words_], type_, tiling.voxels_of(cell), value);
    }
    return &samples_[std::size_t(slot) * leaf_words_];
}

void SparseBlock::set_leaf(Index3 cell, const void* samples) {
    if (const auto value = volume::value_of_leaf(samples, type_)) {
        fill_leaf(cell, *value);
        return;
    }
    make_slots();
    std::int32_t& slot = slots_[number_of(cell)];
    if (slot < 0) {
        slot = std::int32_t(samples_.size() / leaf_words_);
        samples_.resize(samples_.size() + leaf_words_);
    }
    std::memcpy(&samples_[std::size_t(slot) * leaf_words_], samples, leaf_words_ * sizeof(Word));
}

void SparseBlock::fill_leaf(Index3 cell, double value) {
    value = volume::representable(type_, value);
    if (const auto own = value_of(cell); own && is_same_value(*own, value)) return;
    make_slots();
    slots_[number_of(cell)] = slot_for(value);
}

template <class Write>
void SparseBlock::rewrite(Index3 cell, const Write& write) {
    volume::LeafSamples samples;
    if (const auto value = value_of(cell))
        volume::fill_leaf_region(samples.data(), type_, tiling.voxels_of(cell), *value);
    else std::copy_n(leaf<Word>(cell), leaf_words_, samples.data());
    write(samples.data());
    set_leaf(cell, samples.data());
}

void SparseBlock::fill(const Box& region, double value) {
    if (region.contains(box_)) {
        *this = SparseBlock(box_, type_, value);
        return;
    }
    value = volume::representable(type_, value);
    const Box common = region & box_;
    if (common.empty() || (!is_whole() && slots_.empty() && is_same_value(values_.front(), value))) return;
    make_slots();
    const std::int32_t slot = slot_for(value);
    for_each_voxel(tiling.cells_of(common), [&](Index3 cell) {
        std::int32_t& own = slots_[number_of(cell)];
        if (own == slot) return;
        const Box voxels = voxels_of(cell);
        if (common.contains(voxels)) own = slot;
        else rewrite(cell, [&](Word* leaf) { volume::fill_leaf_region(leaf, type_, voxels & common, value); });
    });
}

void SparseBlock::paste(const Block& source) {
    if (source.type() != type_)
        throw Error("a block of {} was pasted into one of {}; convert it first", name_of(source.type()),
                    name_of(type_));
    if (const auto value = source.uniform()) {
        fill(source.box(), *value);
        return;
    }
    const Box common = source.box() & box_;
    if (common.empty()) return;
    make_slots();
    const Box done = type_ == SampleType::bit ? whole_cells_of(common) : Box{};
    if (!done.empty()) paste_leaves_of_bits(source, done, *this);
    for_each_voxel(tiling.cells_of(common), [&](Index3 cell) {
        if (!done.empty() && done.contains(cell)) return;
        const Box all = tiling.voxels_of(cell), own = all & box_, region = own & common;
        if (region != own) {
            rewrite(cell, [&](Word* leaf) { volume::copy_into_leaf(source, region, leaf); });
            return;
        }
        volume::LeafSamples samples;
        // Beyond the box a leaf repeats a sample, so that it has one value if its part within the box has. Bits are
        // set one by one within their bytes, which must therefore start with a value too.
        if (own != all || type_ == SampleType::bit)
            volume::fill_leaf_region(samples.data(), type_, all, source.at(own.min));
        volume::copy_into_leaf(source, region, samples.data());
        set_leaf(cell, samples.data());
    });
}

void SparseBlock::paste(const SparseBlock& source) {
    if (source.type_ != type_)
        throw Error("a block of {} was pasted into one of {}; convert it first", name_of(source.type_), name_of(type_));
    if (source.is_whole()) {
        paste(source.whole_);
        return;
    }
    if (source.slots_.empty()) {
        fill(source.box_, source.values_.front());
        return;
    }
    const Box common = source.box_ & box_;
    if (common.empty()) return;
    make_slots();
    for_each_voxel(tiling.cells_of(common), [&](Index3 cell) {
        const std::optional<double> value = source.value_of(cell), own = value_of(cell);
        if (value && own && is_same_value(*value, *own)) return;
        const Box voxels = voxels_of(cell), region = voxels & common;
        const Word* samples = source.leaf<Word>(cell);
        if (value) fill(region, *value);
        else if (region == voxels) set_leaf(cell, samples);
        else rewrite(cell, [&](Word* leaf) { volume::copy_leaf_region(samples, leaf, type_, region); });
    });
}

Block SparseBlock::block(const Box& region) const {
    if (!box_.contains(region)) throw Error("a region was asked for that the sparse block does not hold");
    if (is_whole()) return whole_.reframed(region);
    if (const auto value = uniform(region)) return Block::filled(region, type_, *value);
    Block result(region, type_);
    const Box cells = tiling.cells_of(region);
    for_each_row(cells, [&](int y, int z) {
        const std::int32_t* row = &slots_[number_of({cells.min.x, y, z})];
        // Each turn copies one stored leaf, or fills a run of leaves that have the same value.
        for (int x = 0, end = 1; x < cells.size().x; x = end++) {
            while (end < cells.size().x && row[x] < 0 && row[end] == row[x]) ++end;
            const Box voxels = tiling.voxels_of(Box{{cells.min.x + x, y, z}, {cells.min.x + end - 1, y, z}}) & region;
            if (row[x] >= 0) {
                volume::copy_out_of_leaf(stored_leaf(row[x]), voxels, result);
                continue;
            }
            // The bits of a new block are off already.
            const double value = values_[std::size_t(~row[x])];
            if (type_ != SampleType::bit || value != 0) result.fill(voxels, value);
        }
    });
    return result;
}

SparseBlock SparseBlock::in_leaves() const {
    if (!is_whole()) return *this;
    SparseBlock result(box_, type_, whole_.at(box_.min));
    result.paste(whole_);
    return result;
}

SparseBlock SparseBlock::converted(SampleType type) const& {
    if (type == type_) return *this;
    return map_samples({this, 1}, type, [](std::span<const Block> in) { return in[0]; });
}

SparseBlock SparseBlock::reframed(const Box& box, double beyond) const {
    if (box == box_) return *this;
    if (is_whole() && box.count() <= 2 * (box & box_).count()) return SparseBlock(whole_.reframed(box, beyond));
    SparseBlock result(box, type_, box_.contains(box) ? values_.front() : beyond);
    result.paste(*this);
    return result;
}

SparseBlock SparseBlock::moved_to(Index3 first) const {
    if (is_whole()) return SparseBlock(whole_.moved_to(first));
    const Index3 shift = first - box_.min;
    const auto moved = [&](const Box& box) { return Box{box.min + shift, box.max + shift}; };
    if (slots_.empty() || tiling.cell_of(shift) * side == shift) {
        SparseBlock result = *this;
        result.box_ = moved(box_);
        result.cells_ = tiling.cells_of(result.box_);
        return result;
    }
    const auto source_of = [&](const Box& box) { return Box{box.min - shift, box.max - shift}; };
    return sparse_block_of(moved(box_), type_,
                           {[&](const Box& box) { return uniform(source_of(box)); },
                            [&](const Box& box) { return block(source_of(box)).moved_to(box.min); }});
}

std::string SparseBlock::encoded() const {
    std::string bytes;
    bytes.reserve(byte_count());
    serialise(box_, bytes);
    serialise(type_, bytes);
    serialise(slots_, bytes);
    serialise(values_, bytes);
    serialise(samples_, bytes);
    if (is_whole()) bytes.append(reinterpret_cast<const char*>(whole_.bytes().data()), whole_.bytes().size());
    return bytes;
}

SparseBlock SparseBlock::decoded(std::string_view bytes) {
    Box box;
    SampleType type = SampleType::bit;
    deserialise(bytes, box);
    deserialise(bytes, type);
    SparseBlock result(box, type, 0);
    deserialise(bytes, result.slots_);
    deserialise(bytes, result.values_);
    deserialise(bytes, result.samples_);
    if (bytes.empty()) return result;
    result.whole_ = Block(box, type);
    if (bytes.size() != result.whole_.bytes().size()) throw Error("a stored brick has changed its size");
    std::memcpy(result.whole_.writable_bytes().data(), bytes.data(), bytes.size());
    return result;
}

} // namespace voxflow
