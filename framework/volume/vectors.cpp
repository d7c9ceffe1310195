#include "core/threads.hpp"

#include <voxflow/volume/vectors.hpp>

#include <list>
#include <mutex>

namespace voxflow {
namespace {

/// Keeps the components that were made along with one that was asked for, until they are asked for too.
class SpareComponents {
public:
    explicit SpareComponents(VectorRecipe make) : make_(std::move(make)) {}

    SparseBlock take(const Box& box, std::size_t axis) {
        if (auto spare = take_spare(box, axis)) return std::move(*spare);
        std::array<SparseBlock, 3> made = make_(box);
        const std::lock_guard lock(mutex_);
        for (std::size_t other = 0; other < 3; ++other)
            if (other != axis) spares_.push_back({other, std::move(made[other])});
        // Each thread needs two. The rest are those that nobody has wanted.
        while (spares_.size() > 2 * std::size_t(core::arena_size())) spares_.pop_front();
        return std::move(made[axis]);
    }

private:
    struct Spare {
        std::size_t axis;
        SparseBlock block;
    };

    std::optional<SparseBlock> take_spare(const Box& box, std::size_t axis) {
        const std::lock_guard lock(mutex_);
        const auto found = std::ranges::find_if(
            spares_, [&](const Spare& spare) { return spare.axis == axis && spare.block.box() == box; });
        if (found == spares_.end()) return std::nullopt;
        SparseBlock block = std::move(found->block);
        spares_.erase(found);
        return block;
    }

    VectorRecipe make_;
    std::mutex mutex_;
    std::list<Spare> spares_;
};

} // namespace

std::vector<Volume> components_of(const Volume& volume) {
    if (volume.kind() != Kind::vector) return {volume};
    return {volume.component(0), volume.component(1), volume.component(2)};
}

Volume map_components(const Volume& volume, const std::function<Volume(const Volume&)>& operation) {
    if (volume.kind() != Kind::vector) return operation(volume);
    return Volume::of_components(
        {operation(volume.component(0)), operation(volume.component(1)), operation(volume.component(2))});
}

Volume vector_recipe(const Lattice& lattice, SampleType type, VectorRecipe make,
                     const std::array<RecipeOptions, 3>& options) {
    const auto spares = std::make_shared<SpareComponents>(std::move(make));
    const auto component = [&](std::size_t axis) {
        return Volume::leaf_recipe(
            lattice, Kind::scalar, type, [spares, axis](const Box& box) { return spares->take(box, axis); },
            options[axis]);
    };
    return Volume::of_components({component(0), component(1), component(2)});
}

} // namespace voxflow
