#include "core/running_node.hpp"
#include "core/threads.hpp"

#include <voxflow/volume/volume.hpp>

#include <map>
#include <mutex>
#include <vector>

namespace voxflow {

namespace {

/// Holds all of a volume that its copies with another unit share.
struct VolumeSource {
    Lattice lattice;
    Kind kind = Kind::scalar;
    SampleType type = SampleType::float32;
    Volume::Recipe make;
    RecipeOptions options;
    std::shared_ptr<core::RunningNode> defined_by;

    std::recursive_mutex forms_mutex = {};
    std::map<std::string, std::shared_ptr<const void>, std::less<>> forms = {};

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
};

Volume Volume::recipe(const Lattice& lattice, Kind kind, SampleType type, Recipe make, RecipeOptions options) {
    lattice.validate();
    if ((kind == Kind::mask) != (type == SampleType::bit))
        throw Error("a mask, and only a mask, is stored as bits; this is a {} of {}", name_of(kind), name_of(type));
    if (Box::of_size(options.brick_shape).empty()) throw Error("a brick must be at least one voxel on each side");
    if (!options.uniform) options.brick_shape = stretched_for(lattice.bounds, options.brick_shape);
    const std::shared_ptr<VolumeSource> source(
        new VolumeSource{lattice, kind, type, std::move(make), std::move(options), core::current_node()},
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

Block Volume::read(const Box& box, EdgeRule edge) const {
    if (const auto reader = core::current_node()) reader->reads_voxels.store(true, std::memory_order_relaxed);
    const bool repeat = edge == EdgeRule::repeat && !bounds().empty() && !box.empty();
    const auto nearest = [&](Index3 voxel) { return lowest(highest(voxel, bounds().min), bounds().max); };
    const Box inner = repeat ? Box{nearest(box.min), nearest(box.max)} : box & bounds();
    if (inner.empty()) return Block::filled(box, type(), background());
    const Block block = core::compute_as(state_->source->defined_by, [&] {
        Block made = state_->source->make(inner);
        if (made.box() != inner) throw Error("a recipe returned another box than it was asked for");
        if (made.type() != type())
            throw Error("a recipe of {} returned a block of {}", name_of(type()), name_of(made.type()));
        return made;
    });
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
    return recipe(
               {bounds(), map, space}, kind(), type(), [volume = *this](const Box& box) { return volume.read(box); },
               options())
        .with_unit(unit());
}

Volume Volume::with_unit(LengthUnit unit) const { return Volume(std::make_shared<State>(State{state_->source, unit})); }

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
