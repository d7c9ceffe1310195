#include "distances/parts/ascents.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace voxflow::plugins::distances::parts {
namespace {

/// A voxel's code is the side of its ascent, or `code_of_top`, with these flags. It is 0 where the height is.
constexpr std::uint8_t code_of_top = side_count, open_flag = 0x80, flat_flag = 0x40;

/// Finds the codes of `count` places in a row. The loop has no branch, so that the compiler makes SIMD of it.
template <class T>
void find_codes(const T* __restrict own, std::ptrdiff_t row, std::ptrdiff_t slice, std::ptrdiff_t count,
                std::uint8_t* __restrict codes) {
    for (std::ptrdiff_t index = 0; index < count; ++index) {
        T best = own[index - slice], code = 0;
        const auto offer = [&](T height, T its_code) {
            code = height > best ? its_code : code;
            best = height > best ? height : best;
        };
        const T height = own[index];
        offer(own[index - row], 1);
        offer(own[index - 1], 2);
        offer(height, code_of_top);
        offer(own[index + 1], 3);
        offer(own[index + row], 4);
        offer(own[index + slice], 5);
        code |= best == height ? T{open_flag | flat_flag} : T{open_flag};
        codes[index] = std::uint8_t(height != 0 ? code : T{0});
    }
}

/// Returns the piece's own places whose codes have a flag. It looks at eight codes at a time.
std::vector<Place> places_with(std::uint8_t flag, const Places& places, const std::vector<std::uint8_t>& codes) {
    static_assert(std::endian::native == std::endian::little);
    const Word in_each_byte = 0x0101010101010101 * flag;
    const Box& box = places.box();
    const int width = box.size().x;
    std::vector<Place> found, in_row(std::size_t(width) + sizeof(Word));
    found.reserve(std::size_t(box.count()));
    for_each_row(box, [&](int y, int z) {
        const Place start = places.of({box.min.x, y, z});
        Place* next = in_row.data();
        for (int x = 0; x < width; x += sizeof(Word)) {
            Word flags = 0;
            std::memcpy(&flags, &codes[start + Place(x)], sizeof flags);
            flags &= in_each_byte & low_bits(8 * std::min(width - x, 8));
            if (flags == 0) continue;
            for (int byte = 0; byte < 8; ++byte, flags >>= 8) {
                *next = start + Place(x + byte);
                next += std::uint8_t(flags) != 0 ? 1 : 0;
            }
        }
        found.insert(found.end(), in_row.data(), next);
    });
    return found;
}

} // namespace

Ascents::Ascents(const Places& places, const Block& heights) : places_(places), codes_(places.count()) {
    std::ranges::copy(places.steps(), step_of_code_.begin());
    const Box& box = places.box();
    with_heights(heights, [&](const auto* samples) {
        // The codes of the halo between the rows of a slice are found too, and never used.
        for (int z = box.min.z; z <= box.max.z; ++z) {
            const Place first = places.of({box.min.x, box.min.y, z}), last = places.of({box.max.x, box.max.y, z});
            find_codes(samples + first, places.step(4), places.step(5), last - first + 1, &codes_[first]);
        }
    });
}

std::vector<Place> Ascents::open_voxels() const { return places_with(open_flag, places_, codes_); }
std::vector<Place> Ascents::flat_voxels() const { return places_with(flat_flag, places_, codes_); }

void Forest::flatten(std::span<const Place> linked) {
    Place* const links = links_.data();
    // A sweep shortens the chains that run against it to one link. After one each way, nearly all chains are so short
    // that the branch of the last sweep is seldom taken.
    for (const Place place : linked) links[place] = links[links[place]];
    for (auto place = linked.rbegin(); place != linked.rend(); ++place) links[*place] = links[links[links[*place]]];
    for (const Place place : linked) {
        Place root = links[links[links[place]]];
        if (root < first_root_) {
            while (root < first_root_) root = links[root];
            for (Place passed = place; passed != root;) passed = std::exchange(links[passed], root);
        }
        links[place] = root;
    }
}

} // namespace voxflow::plugins::distances::parts
