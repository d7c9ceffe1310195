#pragma once

#include <voxflow/core/kind.hpp>
#include <voxflow/core/length_unit.hpp>
#include <voxflow/volume/lattice.hpp>
#include <voxflow/volume/sparse_block.hpp>

#include <functional>
#include <string_view>

namespace voxflow {

struct VolumeDescription;

namespace detail {
struct VolumeRecipeAccess;
} // namespace detail

/// Says what a reader sees beyond the bounds.
enum class EdgeRule {
    background, ///< It sees the volume's background: off, zero, or the outside of an sdf.
    repeat,     ///< It sees the nearest voxel within the bounds.
};

struct RecipeOptions {
    /// The source makes boxes of this shape best. Work is cut at multiples of it, so it must not depend on the machine.
    Index3 brick_shape = {256, 64, 64};
    double background = 0;
    /// A sparse source sets this. It returns the value of all voxels of a box, if it is quick to tell that they have
    /// one. Such boxes are skipped whole, however large.
    std::function<std::optional<double>(const Box&)> uniform = nullptr;
    /// The source works about this far beyond a box to make it, so readers avoid boxes that are thin beside this. Zero
    /// says that a single slice costs only its share, as in a raw file.
    Index3 margin = Index3::all(4);
};

/// Holds two recipes that give the same samples. `Volume::read_leaves` calls the first, and `Volume::read` the second.
struct BothRecipes {
    std::function<SparseBlock(const Box&)> leaves;
    std::function<Block(const Box&)> plain;
};

/// A volume is an immutable 3D image that makes any box of itself on demand, so it need never be in memory whole.
class Volume {
public:
    static constexpr std::string_view type_name = "volume";

    /// Makes the block of a box, which is within the bounds and not empty. It must be pure: it runs on any thread,
    /// perhaps more than once and after its operator has returned, so it captures by value and never the context.
    using Recipe = std::function<Block(const Box&)>;

    static Volume recipe(const Lattice& lattice, Kind kind, SampleType type, Recipe make, RecipeOptions options = {});
    /// Does the same for a source that can tell which of its leaves have one value. Readers then skip those, so that
    /// their cost follows the stored leaves. Give `options.uniform` too, so that they can skip whole bricks.
    using LeafRecipe = std::function<SparseBlock(const Box&)>;
    static Volume leaf_recipe(const Lattice& lattice, Kind kind, SampleType type, LeafRecipe make,
                              RecipeOptions options = {});
    /// Does the same for a source that makes plain blocks more quickly than by way of leaves.
    static Volume leaf_recipe(const Lattice& lattice, Kind kind, SampleType type, BothRecipes recipes,
                              RecipeOptions options = {});
    /// Returns the vector volume that has these components. They must have the same lattice and type.
    static Volume of_components(const std::array<Volume, 3>& components);
    /// Returns a volume that is held in memory as one block.
    static Volume resident(const Block& block, Kind kind, const Affine& map = {});

    const Lattice& lattice() const;
    const Box& bounds() const { return lattice().bounds; }
    Kind kind() const;
    SampleType type() const;
    double background() const;
    Index3 brick_shape() const;
    Index3 margin() const;
    /// Returns the unit of the lattice, and of an sdf's distances. An operator's output that has none is given that of
    /// its inputs.
    LengthUnit unit() const;

    /// Returns the name, metadata and so on that came with a grid. Include <voxflow/volume/description.hpp> to use it.
    const VolumeDescription& description() const;
    /// Returns one component of a vector volume, as a scalar volume. Throws for any other kind.
    Volume component(int axis) const;

    /// Returns the samples of any box, in the stored type. Throws for a vector volume.
    Block read(const Box& box, EdgeRule edge = EdgeRule::background) const;
    /// Returns the same samples as a sparse block. That is whole unless the volume `has_leaves`.
    SparseBlock read_leaves(const Box& box) const;
    bool has_leaves() const;
    /// Returns the one value of a box within the bounds, if the source can tell without making it.
    std::optional<double> uniform(const Box& box) const;
    /// Returns the one value that `read(box, edge)` would hold, if the source can tell. The box may reach beyond the
    /// bounds.
    std::optional<double> uniform_value(const Box& box, EdgeRule edge) const;
    /// Does the same for a reader that takes all voxels beyond the bounds to be `beyond`.
    std::optional<double> uniform_value(const Box& box, double beyond) const;
    /// Returns whether `uniform` can ever answer.
    bool sparse() const;
    /// Returns the options with which another recipe on this lattice is cut and skipped as this one is.
    RecipeOptions options() const;

    /// Returns the same samples at other places in the world.
    Volume placed(const Affine& map, Space space) const;
    /// Returns the same volume with another unit. No number changes.
    Volume with_unit(LengthUnit unit) const;
    /// Returns the same volume with another description.
    Volume described(VolumeDescription description) const;

    /// Returns the whole volume as an OpenVDB grid, which is built once. Include <voxflow/vdb/vdb.hpp> to use it.
    template <class Grid>
    std::shared_ptr<const Grid> grid() const;
    /// Returns one region as a new OpenVDB grid. Include <voxflow/vdb/vdb.hpp> to use it.
    template <class Grid>
    std::shared_ptr<Grid> grid(const Box& region) const;

    /// Returns another form of this volume, which `make` builds the first time that `name` is asked for.
    std::shared_ptr<const void> form(std::string_view name,
                                     const std::function<std::shared_ptr<const void>()>& make) const;

private:
    friend struct detail::VolumeRecipeAccess;
    struct State;
    static Volume of_source(const Lattice& lattice, Kind kind, SampleType type, Recipe make, LeafRecipe make_leaves,
                            RecipeOptions options);
    explicit Volume(std::shared_ptr<State> state) : state_(std::move(state)) {}
    std::shared_ptr<State> state_;
};

} // namespace voxflow
