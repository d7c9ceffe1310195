#include "core/running_node.hpp"
#include "core/threads.hpp"
#include "volume/recipe_watch.hpp"

#include <voxflow/volume/description.hpp>
#include <voxflow/volume/vectors.hpp>

#include <map>
#include <mutex>
#include <vector>

namespace voxflow {

namespace {

/// Holds all of a volume that its copies with another unit or description share.
struct VolumeSource {
    Lattice lattice;
    Kind kind = Kind::scalar;
    SampleType type = SampleType::float32;
    /// A source has one or both of these recipes, or else the three components of a vector volume.
    Volume::Recipe make;
    Volume::LeafRecipe make_leaves;
    RecipeOptions options;
    std::shared_ptr<core::RunningNode> defined_by;
    std::vector<Volume> components = {};

    std::recursive_mutex forms_mutex = {};
    std::map<std::string, std::shared_ptr<const void>, std::less<>> forms = {};

    /// The watch is set once, perhaps while the volume is being read.
    std::atomic<volume::RecipeWatch*> watch = nullptr;
    std::unique_ptr<volume::RecipeWatch> own_watch = nullptr;

    /// Runs a recipe, past the watch if there is one, and checks what it returns.
    template <class Recipe>
    SparseBlock made_by(const Recipe& recipe, const Box& box) const {
        const auto checked = [&] {
            SparseBlock made(recipe(box));
            if (made.box() != box) throw Error("a recipe returned another box than it was asked for");
            if (made.type() != type)
                throw Error("a recipe of {} returned a block of {}", name_of(type), name_of(made.type()));
            return made;
        };
        volume::RecipeWatch* const watching = watch;
        return watching != nullptr ? watching->samples_of(box, checked) : checked();
    }

    /// These two work as the code of the node that defined the volume.
    Block block_of(const Box& box) const {
        return core::compute_as(defined_by,
                                [&] { return (make ? made_by(make, box) : made_by(make_leaves, box)).block(); });
    }
    SparseBlock leaves_of(const Box& box) const {
        return core::compute_as(defined_by, [&] { return made_by(make_leaves, box); });
    }

    /// A recipe holds its inputs, so the end of a long chain would be freed by a recursion as deep.
    /// Instead, the outermost call frees what the inner ones have queued.
    static void destroy(VolumeSource* source) {
        thread_local std::vector<VolumeSource*>* queue = nullptr;
        if (queue != nullptr) {
            queue->push_back(source);
            return;
        }
        std::vector<VolumeSource*> pending{source};
        queue = &pending;
        while (!pending.empty()) {
            const VolumeSource* next = pending.back();
            pending.pop_back();
            delete next;
        }
        queue = nullptr;
    }
};

/// Returns a dense source's brick shape, made longer where the bounds are so thin that a brick would hold next to
/// nothing. A shape that is small in itself is left as it is.
Index3 stretched_for(const Box& bounds, Index3 shape) {
    constexpr double least_voxels = 64 << 10;
    const auto voxels = [](Index3 size) { return double(size.x) * size.y * size.z; };
    if (bounds.empty() || voxels(shape) < least_voxels) return shape;
    for (int axis = 0; axis < 3; ++axis)
        while (voxels(lowest(shape, bounds.size())) < least_voxels && shape[axis] < bounds.size()[axis])
            shape[axis] *= 2;
    return shape;
}

} // namespace

struct Volume::State {
    std::shared_ptr<VolumeSource> source;
    LengthUnit unit = LengthUnit::none;
    std::shared_ptr<const VolumeDescription> description = nullptr;
};

void detail::VolumeRecipeAccess::watch(const Volume& volume, std::unique_ptr<volume::RecipeWatch> watch) {
    VolumeSource& source = *volume.state_->source;
    if (source.defined_by != core::current_node() || source.own_watch) return;
    source.own_watch = std::move(watch);
    source.watch = source.own_watch.get();
}

Volume Volume::recipe(const Lattice& lattice, Kind kind, SampleType type, Recipe make, RecipeOptions options) {
    if (kind == Kind::vector) throw Error("a vector volume is made of its three components, and not by one recipe");
    return of_source(lattice, kind, type, std::move(make), nullptr, std::move(options));
}

Volume Volume::leaf_recipe(const Lattice& lattice, Kind kind, SampleType type, LeafRecipe make, RecipeOptions options) {
    return leaf_recipe(lattice, kind, type, BothRecipes{std::move(make), nullptr}, std::move(options));
}

Volume Volume::leaf_recipe(const Lattice& lattice, Kind kind, SampleType type, BothRecipes recipes,
                           RecipeOptions options) {
    if (kind == Kind::vector) throw Error("a vector volume is made of its three components, and not by one recipe");
    return of_source(lattice, kind, type, std::move(recipes.plain), std::move(recipes.leaves), std::move(options));
}

Volume Volume::of_components(const std::array<Volume, 3>& components) {
    const Volume& first = components.front();
    for (const Volume& one : components)
        if (one.kind() != Kind::scalar || one.type() != first.type() || one.bounds() != first.bounds() ||
            one.lattice().map != first.lattice().map)
            throw Error("the components of a vector volume must be scalar volumes with one lattice and one type");
    const Volume volume = of_source(first.lattice(), Kind::vector, first.type(), nullptr, nullptr,
                                    {first.brick_shape(), 0, nullptr, first.margin()});
    for (const Volume& one : components) volume.state_->source->components.push_back(one.described({}));
    return volume.with_unit(first.unit());
}

Volume Volume::of_source(const Lattice& lattice, Kind kind, SampleType type, Recipe make, LeafRecipe make_leaves,
                         RecipeOptions options) {
    lattice.validate();
    if ((kind == Kind::mask) != (type == SampleType::bit))
        throw Error("a mask, and only a mask, is stored as bits; this is a {} of {}", name_of(kind), name_of(type));
    if (Box::of_size(options.brick_shape).empty()) throw Error("a brick must be at least one voxel on each side");
    if (!options.uniform) options.brick_shape = stretched_for(lattice.bounds, options.brick_shape);
    const std::shared_ptr<VolumeSource> source(new VolumeSource{lattice, kind, type, std::move(make),
                                                                std::move(make_leaves), std::move(options),
                                                                core::current_node()},
                                               VolumeSource::destroy);
    return Volume(std::make_shared<State>(State{source}));
}

Volume Volume::resident(const Block& block, Kind kind, const Affine& map) {
    RecipeOptions options{.margin = {}};
    if (block.uniform()) options.uniform = [value = block.uniform()](const Box&) { return value; };
    return recipe(
        {block.box(), map}, kind, block.type(), [block](const Box& box) { return block.reframed(box); }, options);
}

const Lattice& Volume::lattice() const { return state_->source->lattice; }
Kind Volume::kind() const { return state_->source->kind; }
SampleType Volume::type() const { return state_->source->type; }
double Volume::background() const { return state_->source->options.background; }
Index3 Volume::brick_shape() const { return state_->source->options.brick_shape; }
Index3 Volume::margin() const { return state_->source->options.margin; }
LengthUnit Volume::unit() const { return state_->unit; }
bool Volume::sparse() const { return state_->source->options.uniform != nullptr; }
bool Volume::has_leaves() const { return state_->source->make_leaves != nullptr; }

const VolumeDescription& Volume::description() const {
    static const VolumeDescription none;
    return state_->description ? *state_->description : none;
}

Volume Volume::component(int axis) const {
    if (kind() != Kind::vector) throw Error("a volume of kind {} has no components", name_of(kind()));
    return state_->source->components.at(std::size_t(axis)).with_unit(unit());
}

SparseBlock Volume::read_leaves(const Box& box) const {
    const Box inner = box & bounds();
    if (inner.empty()) return {box, type(), background()};
    if (!has_leaves()) return SparseBlock(read(box));
    if (const auto reader = core::current_node()) reader->reads_voxels.store(true, std::memory_order_relaxed);
    SparseBlock block = state_->source->leaves_of(inner);
    if (inner == box) return block;
    return block.reframed(box, background());
}

Block Volume::read(const Box& box, EdgeRule edge) const {
    if (kind() == Kind::vector) throw Error("a vector volume was used where one number for each voxel is needed");
    if (const auto reader = core::current_node()) reader->reads_voxels.store(true, std::memory_order_relaxed);
    const bool repeat = edge == EdgeRule::repeat && !bounds().empty() && !box.empty();
    const auto nearest = [&](Index3 voxel) { return lowest(highest(voxel, bounds().min), bounds().max); };
    const Box inner = repeat ? Box{nearest(box.min), nearest(box.max)} : box & bounds();
    if (inner.empty()) return Block::filled(box, type(), background());
    const Block block = state_->source->block_of(inner);
    return repeat ? block.extended(box | inner).reframed(box) : block.reframed(box, background());
}

std::optional<double> Volume::uniform(const Box& box) const {
    if (!sparse()) return std::nullopt;
    return core::compute_as(state_->source->defined_by, [&] { return state_->source->options.uniform(box); });
}

std::optional<double> Volume::uniform_value(const Box& box, EdgeRule edge) const {
    if (edge == EdgeRule::background) return uniform_value(box, background());
    const Box inner = box & bounds();
    return inner.empty() ? std::nullopt : uniform(inner);
}

std::optional<double> Volume::uniform_value(const Box& box, double beyond) const {
    const Box inner = box & bounds();
    if (inner.empty()) return beyond;
    const auto value = uniform(inner);
    return inner == box || value == beyond ? value : std::nullopt;
}

RecipeOptions Volume::options() const {
    RecipeOptions options{brick_shape(), background(), nullptr, margin()};
    if (sparse()) options.uniform = [volume = *this](const Box& box) { return volume.uniform(box); };
    return options;
}

Volume Volume::placed(const Affine& map, Space space) const {
    if (map == lattice().map && space == lattice().space) return *this;
    const auto moved = [&](const Volume& one) {
        const Lattice lattice{bounds(), map, space};
        if (one.has_leaves())
            return leaf_recipe(lattice, one.kind(), one.type(), std::bind_front(&Volume::read_leaves, one),
                               one.options());
        return recipe(
            lattice, one.kind(), one.type(), [one](const Box& box) { return one.read(box); }, one.options());
    };
    VolumeDescription own = description();
    if (own.active) own.active = moved(*own.active);
    return map_components(*this, moved).with_unit(unit()).described(std::move(own));
}

Volume Volume::with_unit(LengthUnit unit) const {
    return Volume(std::make_shared<State>(State{state_->source, unit, state_->description}));
}

Volume Volume::described(VolumeDescription description) const {
    if (const auto& active = description.active;
        active && (active->kind() != Kind::mask || active->bounds() != bounds()))
        throw Error("the active voxels of a volume must be a mask with its bounds");
    const auto shared = std::make_shared<const VolumeDescription>(std::move(description));
    return Volume(std::make_shared<State>(State{state_->source, unit(), shared}));
}

std::shared_ptr<const void> Volume::form(std::string_view name,
                                         const std::function<std::shared_ptr<const void>()>& make) const {
    if (const auto reader = core::current_node()) reader->reads_voxels = true;
    const std::lock_guard lock(state_->source->forms_mutex);
    auto found = state_->source->forms.find(name);
    if (found == state_->source->forms.end())
        found = state_->source->forms.emplace(name, core::compute_isolated(make)).first;
    return found->second;
}

} // namespace voxflow
