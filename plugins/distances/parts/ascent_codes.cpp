#include "distances/parts/ascent_codes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "distances/parts/ascent_codes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxflow::plugins::distances::parts::HWY_NAMESPACE {
namespace {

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

void find_codes_of_piece(const Places& places, const Block& heights, std::uint8_t* codes) {
    const Box& box = places.box();
    with_heights(heights, [&](const auto* samples) {
        // One loop takes all rows of a slice, and the halo between them.
        for (int z = box.min.z; z <= box.max.z; ++z) {
            const Place first = places.of({box.min.x, box.min.y, z}), last = places.of({box.max.x, box.max.y, z});
            find_codes(samples + first, places.step(4), places.step(5), last - first + 1, codes + first);
        }
    });
}

} // namespace
} // namespace voxflow::plugins::distances::parts::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::plugins::distances::parts {
namespace {

HWY_EXPORT(find_codes_of_piece);

} // namespace

void find_ascent_codes(const Places& places, const Block& heights, std::uint8_t* codes) {
    HWY_DYNAMIC_DISPATCH(find_codes_of_piece)(places, heights, codes);
}

} // namespace voxflow::plugins::distances::parts
#endif
