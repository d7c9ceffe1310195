#include "distances/parts/ascents.hpp"

#include "distances/parts/ascent_codes.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace voxflow::plugins::distances::parts {
namespace {

/// This lists the set bits of each byte.
constexpr auto bits_of_byte = [] {
    std::array<std::array<Place, 8>, 256> lists{};
    for (std::size_t byte = 0; byte < lists.size(); ++byte) {
        std::size_t count = 0;
        for (Place bit = 0; bit < 8; ++bit)
            if ((byte >> bit & 1) != 0) lists[byte][count++] = bit;
    }
    return lists;
}();

/// Returns the piece's own places whose codes have a flag. It takes eight codes at a time, and has no branch for them.
PlaceList places_with(std::uint8_t flag, const Places& places, const std::vector<std::uint8_t>& codes) {
    static_assert(std::endian::native == std::endian::little);
    // A product with the first number adds up the bytes of a word, and one with the second collects their lowest bits.
    // Both results are in the highest byte.
    constexpr Word each_byte = 0x0101010101010101, collector = 0x0102040810204080;
    const Box& box = places.box();
    const int width = box.size().x, shift = std::countr_zero(flag);
    PlaceList found(std::size_t(box.count()) + 8);
    Place* next = found.data();
    const auto add = [&, all = codes.data()](Place first, Word wanted) {
        Word flags = 0;
        std::memcpy(&flags, all + first, sizeof flags);
        flags = flags >> shift & wanted;
        std::array<Place, 8> listed = bits_of_byte[flags * collector >> 56];
        for (Place& place : listed) place += first;
        std::memcpy(next, listed.data(), sizeof listed);
        next += flags * each_byte >> 56;
    };
    for_each_row(box, [&](int y, int z) {
        const Place start = places.of({box.min.x, y, z});
        for (int x = 0; x + 8 <= width; x += 8) add(start + Place(x), each_byte);
        if (width % 8 != 0) add(start + Place(width - width % 8), each_byte & low_bits(width % 8 * 8));
    });
    found.resize(std::size_t(next - found.data()));
    return found;
}

} // namespace

Ascents::Ascents(const Places& places, const Block& heights) : places_(places), codes_(places.count()) {
    std::ranges::copy(places.steps(), step_of_code_.begin());
    find_ascent_codes(places, heights, codes_.data());
}

PlaceList Ascents::open_voxels() const { return places_with(open_flag, places_, codes_); }
PlaceList Ascents::flat_voxels() const { return places_with(flat_flag, places_, codes_); }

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
