#include "marching_cubes/pieces.hpp"

#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::marching_cubes {
namespace {

class Cutter {
public:
    Cutter(const Block& inside, const Box& box, std::size_t max_vertices) : box_(box), max_vertices_(max_vertices) {
        const Index3 last = inside.box().max;
        for_each_row(box, [&](int y, int z) {
            const Word *here = inside.bits(y, z), *beside = inside.bits(std::min(y + 1, last.y), z),
                       *above = inside.bits(y, std::min(z + 1, last.z));
            int count = 0;
            for (int word = 0, words = inside.words(); word < words; ++word)
                for (const Word other : {next_bits(here, word, words), beside[word], above[word]})
                    count += std::popcount(here[word] ^ other);
            of_rows_.push_back(std::size_t(count));
        });
    }

    void cut(const Box& box, std::vector<Box>& pieces) const {
        const Index3 size = box.size();
        const int axis = size.y > size.z ? 1 : 2;
        if (size[axis] == 1 || vertices_in(box) <= max_vertices_) return pieces.push_back(box);
        Box first = box, second = box;
        second.min[axis] += size[axis] / 2;
        first.max[axis] = second.min[axis] - 1;
        cut(first, pieces);
        cut(second, pieces);
    }

private:
    std::size_t vertices_in(const Box& box) const {
        std::size_t count = 0;
        for_each_row(box, [&](int y, int z) {
            count += of_rows_[std::size_t((z - box_.min.z) * box_.size().y + y - box_.min.y)];
        });
        return count;
    }

    Box box_;
    std::size_t max_vertices_;
    std::vector<std::size_t> of_rows_;
};

} // namespace

std::vector<Box> pieces_of(const Block& inside, const Box& box, std::size_t max_vertices) {
    std::vector<Box> pieces;
    Cutter(inside, box, max_vertices).cut(box, pieces);
    return pieces;
}

} // namespace voxflow::plugins::marching_cubes
