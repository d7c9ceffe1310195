#include "vdb/metadata.hpp"

#include <voxflow/core/error.hpp>

namespace voxflow {
namespace {

namespace metadata = detail::metadata;

template <class Node>
Box box_at(const openvdb::Coord& origin) {
    return {index_of(origin), index_of(origin.offsetBy(Node::DIM - 1))};
}

/// Calls `tile(box, value)` and `leaf(node)` for what a node has in `box`, as long as they return true.
template <class Node, class OnTile, class OnLeaf>
bool visit(const Node& node, const Box& box, OnTile& tile, OnLeaf& leaf) {
    if constexpr (Node::LEVEL == 0) {
        return leaf(node);
    } else {
        using Child = typename Node::ChildNodeType;
        const Tiling tiling{Index3::all(Child::DIM)};
        const Box cells = tiling.cells_of(box & box_at<Node>(node.origin()));
        for (int x = cells.min.x; x <= cells.max.x; ++x)
            for (int y = cells.min.y; y <= cells.max.y; ++y)
                for (int z = cells.min.z; z <= cells.max.z; ++z) {
                    const Box voxels = tiling.voxels_of(Index3{x, y, z});
                    const openvdb::Index offset = Node::coordToOffset(coord_of(voxels.min));
                    const auto& entry = node.getTable()[offset];
                    if (!(node.isChildMaskOn(offset) ? visit(*entry.getChild(), box, tile, leaf)
                                                     : tile(voxels, entry.getValue())))
                        return false;
                }
        return true;
    }
}

/// Makes boxes from a tree. A voxel has the tree's value whether or not it is active.
template <class Grid>
class TreeReader {
public:
    using Value = typename Grid::ValueType;
    static constexpr bool is_mask = std::is_same_v<Value, bool>;

    explicit TreeReader(std::shared_ptr<const Grid> grid) : grid_(std::move(grid)) {
        for (auto entry = grid_->tree().root().cbeginChildAll(); entry; ++entry) {
            Top top{box_at<Upper>(entry.getCoord())};
            top.node = entry.probeChild(top.value);
            tops_.push_back(top);
        }
    }

    static SampleType type() {
        if constexpr (is_mask) return SampleType::bit;
        else return sample_type_of<Value>();
    }

    std::optional<double> uniform(const Box& box) const {
        std::optional<Value> value;
        std::int64_t covered = 0;
        const auto tile = [&](const Box& voxels, Value found) {
            covered += (voxels & box).count();
            return std::exchange(value, found).value_or(found) == found;
        };
        if (!visit_tree(box, tile, [](const Leaf&) { return false; })) return std::nullopt;
        if (covered < box.count() && !tile({}, grid_->background())) return std::nullopt;
        return std::abs(double(*value)) < 0x1p53 || std::is_floating_point_v<Value> ? std::optional(double(*value))
                                                                                    : std::nullopt;
    }

    Block read(const Box& box) const {
        if (const auto value = uniform(box)) return Block::filled(box, type(), *value);
        Block block(box, type());
        const Value background = grid_->background();
        fill(box, background, block);
        visit_tree(
            box,
            [&](const Box& voxels, Value value) { return value == background || (fill(voxels, value, block), true); },
            [&](const Leaf& leaf) { return copy(leaf, block), true; });
        return block;
    }

private:
    using Upper = typename Grid::TreeType::RootNodeType::ChildNodeType;
    using Leaf = typename Grid::TreeType::LeafNodeType;

    struct Top {
        Box box;
        const Upper* node = nullptr;
        Value value = {};
    };

    template <class OnTile, class OnLeaf>
    bool visit_tree(const Box& box, OnTile&& tile, OnLeaf&& leaf) const {
        return std::ranges::all_of(tops_, [&](const Top& top) {
            return (top.box & box).empty() ||
                   (top.node != nullptr ? visit(*top.node, box, tile, leaf) : tile(top.box, top.value));
        });
    }

    static void fill(const Box& voxels, Value value, Block& block) {
        if constexpr (is_mask) {
            block.fill(voxels, value ? 1 : 0);
        } else {
            const Box box = voxels & block.box();
            const int begin = box.min.x - block.box().min.x, count = box.size().x;
            if (box == block.box())
                return void(std::fill_n(reinterpret_cast<Value*>(block.writable_bytes().data()), box.count(), value));
            for_each_row(
                box, [&](int y, int z) { std::fill_n(block.writable_row<Value>(y, z).data() + begin, count, value); });
        }
    }

    static void copy(const Leaf& leaf, Block& block) {
        constexpr openvdb::Index stride = Leaf::DIM * Leaf::DIM; // a leaf has z fastest
        const Box box = box_at<Leaf>(leaf.origin()) & block.box();
        const int begin = box.min.x - block.box().min.x, count = box.size().x;
        if constexpr (is_mask) {
            for_each_row(box, [&](int y, int z) {
                std::array<Word, 2> bits{};
                const openvdb::Index first = Leaf::coordToOffset({box.min.x, y, z});
                for (int x = 0; x < count; ++x)
                    bits[0] |= Word(leaf.getValue(first + openvdb::Index(x) * stride) ? 1 : 0) << x;
                copy_bits(bits.data(), 0, block.writable_bits(y, z), begin, count);
            });
        } else {
            const Value* values = leaf.buffer().data();
            for_each_row(box, [&](int y, int z) {
                const Value* source = values + Leaf::coordToOffset({box.min.x, y, z});
                Value* target = block.writable_row<Value>(y, z).data() + begin;
                const auto copy_row = [&](int length) {
                    for (int x = 0; x < length; ++x, source += stride) target[x] = *source;
                };
                count == Leaf::DIM ? copy_row(Leaf::DIM) : copy_row(count); // the first is unrolled
            });
        }
    }

    std::shared_ptr<const Grid> grid_;
    std::vector<Top> tops_;
};

std::string text_in(const openvdb::GridBase& grid, const char* name) {
    const auto found = grid.getMetadata<openvdb::StringMetadata>(name);
    return found ? found->value() : "";
}

Lattice lattice_of(const openvdb::GridBase& grid) {
    if (!grid.transform().isLinear()) throw Error("its transform is a frustum, and only linear ones are supported");
    const openvdb::Mat4d matrix = grid.transform().baseMap()->getAffineMap()->getMat4();
    const auto row = [&](int index) { return Vec3{matrix(index, 0), matrix(index, 1), matrix(index, 2)}; };
    const openvdb::CoordBBox active = grid.evalActiveVoxelBoundingBox();
    Box bounds = active.empty() ? Box{} : Box{index_of(active.min()), index_of(active.max())};
    const auto min = grid.getMetadata<openvdb::Vec3IMetadata>(metadata::min),
               max = grid.getMetadata<openvdb::Vec3IMetadata>(metadata::max);
    if (min && max)
        bounds = bounds | Box{index_of(openvdb::Coord(min->value())), index_of(openvdb::Coord(max->value()))};
    const std::string space = text_in(grid, metadata::space);
    return {bounds,
            {{row(0), row(1), row(2)}, row(3)},
            space == "lps"   ? Space::lps
            : space == "ras" ? Space::ras
                             : Space::none};
}

/// The integer type that the samples had before they became a grid, unless some tool has changed them since.
template <class Grid>
std::optional<SampleType> original_type(const Grid& grid) {
    const auto type = sample_type_named(text_in(grid, metadata::type));
    if (!type || type == SampleType::bit || type == SampleType::float32 || type == SampleType::float64)
        return std::nullopt;
    const auto [least, most] = with_sample_type(*type, []<class T>(T) {
        return std::pair<double, double>(std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
    });
    const auto fits = [least = least, most = most](double value) {
        return value >= least && value <= most && value == std::trunc(value);
    };
    bool all_fit = fits(double(grid.background()));
    for (auto leaf = grid.tree().cbeginLeaf(); all_fit && leaf; ++leaf)
        all_fit = std::all_of(leaf->buffer().data(), leaf->buffer().data() + leaf->size(),
                              [&](auto value) { return fits(double(value)); });
    auto tile = grid.tree().cbeginValueAll();
    for (tile.setMaxDepth(tile.getLeafDepth() - 1); all_fit && tile; ++tile) all_fit = fits(double(*tile));
    return all_fit ? type : std::nullopt;
}

template <class Grid>
std::optional<Volume> try_as(const openvdb::GridBase::ConstPtr& base) {
    const auto grid = openvdb::gridConstPtrCast<Grid>(base);
    if (!grid) return std::nullopt;
    const auto reader = std::make_shared<const TreeReader<Grid>>(grid);
    Kind kind = Kind::mask;
    SampleType type = reader->type();
    RecipeOptions options{
        {128, 64, 64}, double(grid->background()), [reader](const Box& box) { return reader->uniform(box); }};
    if constexpr (!TreeReader<Grid>::is_mask) {
        type = original_type(*grid).value_or(type);
        const bool labels = text_in(*grid, metadata::kind) == name_of(Kind::labels) && type != SampleType::float32 &&
                            type != SampleType::float64;
        kind = grid->getGridClass() == openvdb::GRID_LEVEL_SET ? Kind::sdf : labels ? Kind::labels : Kind::scalar;
        options.brick_shape = {64, 64, 64};
    }
    Volume volume = Volume::recipe(
        lattice_of(*grid), kind, type, [reader, type](const Box& box) { return reader->read(box).converted(type); },
        options);
    volume.form(metadata::form_name<Grid>(), [&] { return std::shared_ptr<const void>(grid); });
    return volume;
}

template <class... Grids>
std::optional<Volume> try_each(const openvdb::GridBase::ConstPtr& grid) {
    std::optional<Volume> volume;
    (void)((volume = try_as<Grids>(grid)) || ...);
    return volume;
}

} // namespace

Volume from_grid(const openvdb::GridBase::ConstPtr& grid) {
    using namespace openvdb;
    const auto volume = try_each<FloatGrid, DoubleGrid, Int32Grid, Int64Grid, MaskGrid, BoolGrid>(grid);
    if (!volume)
        throw Error("its values are of type {}, and only single numbers and masks are supported", grid->valueType());
    return *volume;
}

} // namespace voxflow
