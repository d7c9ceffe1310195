// Uses each public name of the SDK of release 1, but those of <voxflow/vdb.hpp>, which are in grids.cpp.
//
// The functions named use_... are never called. They are linked, so a missing definition is an error. They are written
// as a plugin would write them, so a new overload, default argument or trailing member does no harm.
#include "gives.hpp"

#include <voxflow/attributes.hpp>
#include <voxflow/bit_row.hpp>
#include <voxflow/block.hpp>
#include <voxflow/box.hpp>
#include <voxflow/brick_plan.hpp>
#include <voxflow/bricks.hpp>
#include <voxflow/column_grid.hpp>
#include <voxflow/context.hpp>
#include <voxflow/datum.hpp>
#include <voxflow/dense_samples.hpp>
#include <voxflow/disjoint_sets.hpp>
#include <voxflow/error.hpp>
#include <voxflow/files.hpp>
#include <voxflow/formats.hpp>
#include <voxflow/formula.hpp>
#include <voxflow/inside_test.hpp>
#include <voxflow/lattice.hpp>
#include <voxflow/masks.hpp>
#include <voxflow/mesh.hpp>
#include <voxflow/mesh_builder.hpp>
#include <voxflow/mesh_data.hpp>
#include <voxflow/operator.hpp>
#include <voxflow/parameter.hpp>
#include <voxflow/plugin.hpp>
#include <voxflow/port.hpp>
#include <voxflow/predicates.hpp>
#include <voxflow/random.hpp>
#include <voxflow/resample.hpp>
#include <voxflow/runner.hpp>
#include <voxflow/sample_type.hpp>
#include <voxflow/serialise.hpp>
#include <voxflow/shared_output.hpp>
#include <voxflow/store.hpp>
#include <voxflow/table.hpp>
#include <voxflow/topology.hpp>
#include <voxflow/triangle_tree.hpp>
#include <voxflow/triangles.hpp>
#include <voxflow/triangulation.hpp>
#include <voxflow/value.hpp>
#include <voxflow/vector.hpp>
#include <voxflow/version.hpp>
#include <voxflow/volume.hpp>
#include <voxflow/volume_format.hpp>
#include <voxflow/voxflow.hpp>
#include <voxflow/work.hpp>

#include <cstdio>

using namespace voxflow;

namespace release_1 {

using std::int64_t;
using std::size_t;
using std::string;
using std::string_view;
using std::uint32_t;
using std::uint64_t;
using Path = std::filesystem::path;
using Sizes = std::vector<size_t>;
using Texts = std::vector<string>;

/// Arguments that are no constants, so that the compiler objects if a parameter can no longer hold them.
struct Given {
    bool flag;
    int integer;
    uint32_t small;
    int64_t large;
    uint64_t bits;
    size_t size;
    double number;
    string text;
    string_view view;
    Path path;
    Vec3 point;
    Index3 index;
    Box box;
    SampleType type;
    Kind kind;
    Domain domain;
    VertexIndex vertex;
};

/// A value type of a plugin's own.
struct Tally {
    static constexpr string_view type_name = "tally";
    std::vector<int64_t> counts;
    string name;
    auto fields() { return std::tie(counts, name); }
};

template <class... T>
constexpr bool are_copyable = (std::copyable<T> && ...);
template <class... T>
constexpr bool have_defaults = (std::is_default_constructible_v<T> && ...);
template <class... T>
constexpr bool are_serialisable = (Serialisable<T> && ...);

static_assert(are_copyable<Affine, Attribute, Block, Box, Brick, BrickPlan, Column, Datum, DisjointSets<size_t>, Extent,
                           FileParts, FormulaFunction, FormulaOptions, Group, Halo, Input<Mesh>, InputPath, Lattice,
                           MapOptions, Member, Memberships, Mesh, MeshChunk, MeshCounts, MeshData, MeshFormat, MeshPart,
                           Origin, Output<Mesh>, OutputPath, Parameter<double>, Random, RecipeOptions, Runner,
                           RunResult, RunSettings, SlabOptions, Store<int>, StoredSlices, Stretch, Table, TableFormat,
                           Value, Volume, VolumeFormat, VolumeReadOptions, VolumeWriteOptions>);
static_assert(have_defaults<Affine, Attribute, Block, Box, Brick, Cancelled, Column, Datum, Extent, FileParts,
                            FormulaFunction, FormulaOptions, Group, Halo, InputPath, Lattice, MapOptions, Member, Mesh,
                            MeshChunk, MeshCounts, MeshData, MeshFormat, MeshPart, Origin, OutputPath, RecipeOptions,
                            Runner, RunResult, RunSettings, SlabOptions, StoredSlices, Stretch, Table, TableFormat,
                            Value, VolumeFormat, VolumeReadOptions, VolumeWriteOptions>);

// A plugin may return these from the parts of `reduce_bricks`, and keep them in a `Store`.
static_assert(are_serialisable<int, string, Texts, Tally, Vec2, Vec3, Index3, Extent, Box, Tiling, Affine, Lattice,
                               Brick, MeshCounts, Origin, ValueRange, ColumnGrid::Crossing, TriangleTree::Hit>);

// version.hpp and the macros of plugin.hpp

#if VOXFLOW_SDK_MAJOR < 1 || VOXFLOW_SDK_MINOR < 0
#error "The preprocessor must be able to compare the SDK's version."
#endif
static_assert(string_view(VOXFLOW_QUOTE_TOKENS(word)) == "word");
static_assert(string_view(VOXFLOW_SDK_VERSION).starts_with(VOXFLOW_QUOTE(VOXFLOW_SDK_MAJOR) "."));
static_assert(string_view("openvdb " VOXFLOW_OPENVDB_VERSION).find("/abi") != string_view::npos);
static_assert(string_view("cxx " VOXFLOW_CXX_ABI).find("c++") != string_view::npos);

// vector.hpp

static_assert(std::same_as<Vec3, Vector3<double>> && std::same_as<Index3, Vector3<int>>);
static_assert(Vec3{} == Vec3::all(0) && Index3{1, 2, 3}[2] == 3);
static_assert(Vec3{1, 2, 3} + Vec3{.x = 1, .y = 0, .z = 0} == Vec3{2, 2, 3});
static_assert(Index3{3, 2, 1} - Index3::all(1) == Index3{2, 1, 0} && -Index3{1, 0, 0} != Index3{});
static_assert(2 * Index3{1, 2, 3} == Index3{2, 4, 6} && Vec3{1, 2, 3} * 2 / 4 == Vec3{0.5, 1, 1.5});
static_assert(to_vec3({1, 2, 3}) == Vec3{1, 2, 3});
static_assert(lowest(Index3{1, 5, 3}, Index3::all(2)) == Index3{1, 2, 2});
static_assert(highest(Vec3{1, 5, 3}, Vec3::all(2)) == Vec3{2, 5, 3});
static_assert(dot({1, 2, 3}, {4, 5, 6}) == 32 && cross({1, 0, 0}, {0, 1, 0}) == Vec3{0, 0, 1});

void use_vector(const Given& a, Vec3& vector, Extent& extent, const Extent& fixed) {
    gives<double&>(vector.x);
    gives<double&>(vector.y);
    gives<double&>(vector.z);
    gives<double&>(vector[a.integer]);
    gives<double>(a.point[a.integer]);
    gives<Vec3&>(vector += a.point);
    gives<Vec3>(a.number * a.point * a.number / a.number);
    gives<double>(dot(a.point, a.point));
    gives<double>(length(a.point));
    gives<bool>(is_finite(a.point));
    gives<Vec3>(normalized(a.point));
    gives<std::pair<double, double>>(cosine_and_sine(a.number));
    extent = {a.point, a.point};
    extent = {.min = a.point, .max = a.point};
    gives<Vec3&>(extent.min);
    gives<Vec3&>(extent.max);
    gives<bool>(fixed.empty());
    gives<Vec3>(fixed.center());
    gives<double>(fixed.diagonal());
    extent.add(a.point);
    extent.add(fixed);
}

// box.hpp

constexpr Box cube = Box::of_size({4, 4, 4});
static_assert(Box{}.empty() && cube.count() == 64 && cube.size() == Index3::all(4));
static_assert(Box::of_size({1, 1, 1}, {2, 2, 2}) == Box{.min = {2, 2, 2}, .max = {2, 2, 2}});
static_assert(cube.contains(Index3{3, 3, 3}) && cube.grown(1).contains(cube));
static_assert(cube.grown(Index3{1, 0, 0}) == Box{{-1, 0, 0}, {4, 3, 3}});
static_assert((cube & cube.grown(1)) == cube && (cube | cube.grown(1)) != cube);
static_assert(floor_divide(-1, 4) == -1);
constexpr Tiling tiling{.shape = {4, 4, 4}};
static_assert(tiling.cell_of({-1, 0, 4}) == Index3{-1, 0, 1} && tiling.voxels_of(Index3{}) == cube);
static_assert(tiling.voxels_of(tiling.cells_of(cube)) == cube);

void use_box(const Given& a, Box& box, Tiling& cells) {
    gives<Index3&>(box.min);
    gives<Index3&>(box.max);
    gives<int64_t>(a.box.count());
    gives<int>(floor_divide(a.integer, a.integer));
    cells = {a.index};
    gives<Index3&>(cells.shape);
    for_each_row(a.box, [](int, int) {});
    for_each_voxel(a.box, [](Index3) {});
}

// bit_row.hpp

constexpr std::array<Word, 2> two_words{2, 1};
static_assert(std::same_as<Word, uint64_t> && word_bits == 64 && words_for(65) == 2 && low_bits(3) == 7);
static_assert(bit_at(two_words.data(), 64) && next_bits(two_words.data(), 0, 2) == 0x8000000000000001);

void use_bit_row(const Given& a, const Word* source, Word* target) {
    gives<int>(word_bits);
    gives<int>(words_for(a.integer));
    gives<Word>(low_bits(a.integer));
    gives<bool>(bit_at(source, a.integer));
    gives<Word>(next_bits(source, a.integer, a.integer));
    for_each_bit(a.bits, [](int) {});
    fill_bits(target, a.integer, a.integer, a.flag);
    copy_bits(source, a.integer, target, a.integer, a.integer);
}

// sample_type.hpp

static_assert(sample_type_of<std::uint8_t>() == SampleType::uint8 && sample_type_of<std::int8_t>() == SampleType::int8);
static_assert(sample_type_of<std::uint16_t>() == SampleType::uint16);
static_assert(sample_type_of<std::int16_t>() == SampleType::int16);
static_assert(sample_type_of<uint32_t>() == SampleType::uint32 && sample_type_of<std::int32_t>() == SampleType::int32);
static_assert(sample_type_of<uint64_t>() == SampleType::uint64 && sample_type_of<int64_t>() == SampleType::int64);
static_assert(sample_type_of<float>() == SampleType::float32 && sample_type_of<double>() == SampleType::float64);

void use_sample_type(const Given& a) {
    gives<string_view>(name_of(SampleType::bit));
    gives<std::optional<SampleType>>(sample_type_named(a.view));
    gives<size_t>(with_sample_type(a.type, []<class T>(T) { return sizeof(T); }));
    gives<size_t>(size_of(a.type));
}

// block.hpp

void use_block(const Given& a, Block& block, const Block& fixed) {
    block = Block(a.box, a.type);
    gives<Block>(Block::filled(a.box, a.type, a.number));
    gives<const Box&>(fixed.box());
    gives<SampleType>(fixed.type());
    gives<std::optional<double>>(fixed.uniform());
    gives<std::span<const float>>(fixed.row<float>(a.integer, a.integer));
    gives<std::span<float>>(block.writable_row<float>(a.integer, a.integer));
    gives<const Word*>(fixed.bits(a.integer, a.integer));
    gives<Word*>(block.writable_bits(a.integer, a.integer));
    gives<int>(fixed.words());
    gives<std::span<const std::byte>>(fixed.bytes());
    gives<std::span<std::byte>>(block.writable_bytes());
    gives<double>(fixed.at(a.index));
    block.fill(a.box, a.number);
    block.paste(fixed);
    gives<Block>(fixed.dense());
    gives<Block>(fixed.converted(a.type));
    gives<Block>(fixed.reframed(a.box));
    gives<Block>(fixed.reframed(a.box, a.number));
    gives<Block>(fixed.moved_to(a.index));
    gives<Block>(fixed.extended(a.box));
}

// lattice.hpp

static_assert(Lattice::max_index >= 1 << 30 && Lattice::max_size >= 1 << 24 && Lattice::max_voxels >= 0x1p62);
static_assert(Lattice{}.space == Space::none && Space::lps != Space::ras);

void use_lattice(const Given& a, Affine& map, const Affine& fixed, Lattice& lattice) {
    map = {fixed.axes, a.point};
    map = {.axes = {a.point, a.point, a.point}, .origin = a.point};
    gives<std::array<Vec3, 3>&>(map.axes);
    gives<Vec3&>(map.origin);
    gives<Affine>(Affine::scaled(a.point));
    gives<Affine>(Affine::scaled(a.point, a.point));
    gives<Vec3>(fixed.to_world(a.point));
    gives<Vec3>(fixed.to_index(a.point));
    gives<Vec3>(fixed.gradient_to_world(a.point));
    gives<double>(fixed.determinant());
    gives<double>(fixed.voxel_volume());
    gives<bool>(map == fixed);
    gives<int>(Lattice::max_index);
    gives<int>(Lattice::max_size);
    gives<double>(Lattice::max_voxels);
    lattice = {a.box, fixed, Space::lps};
    lattice = {.bounds = a.box, .map = fixed, .space = Space::ras};
    gives<Box&>(lattice.bounds);
    gives<Affine&>(lattice.map);
    gives<Space&>(lattice.space);
    std::as_const(lattice).validate();
    gives<Box>(checked_bounds(a.point));
    gives<Box>(checked_bounds(a.point, a.point));
}

// volume.hpp

static_assert(Volume::type_name == "volume" && std::same_as<Volume::Recipe, std::function<Block(const Box&)>>);

void use_volume(const Given& a, const Volume& volume, const Lattice& lattice, const Block& block,
                const Volume::Recipe& make, RecipeOptions& options) {
    for (const Kind kind : {Kind::scalar, Kind::sdf, Kind::mask, Kind::labels}) gives<string_view>(name_of(kind));
    gives<std::optional<Kind>>(kind_named(a.view));
    const auto uniform = [](const Box&) { return std::optional<double>(); };
    options = {a.index, a.number, uniform, a.index};
    options = {.brick_shape = a.index, .background = a.number, .uniform = uniform, .margin = a.index};
    gives<Index3&>(options.brick_shape);
    gives<double&>(options.background);
    gives<std::optional<double>>(options.uniform(a.box));
    gives<Index3&>(options.margin);
    gives<Volume>(Volume::recipe(lattice, a.kind, a.type, make));
    gives<Volume>(Volume::recipe(lattice, a.kind, a.type, make, options));
    gives<Volume>(Volume::resident(block, a.kind));
    gives<Volume>(Volume::resident(block, a.kind, lattice.map));
    gives<const Lattice&>(volume.lattice());
    gives<const Box&>(volume.bounds());
    gives<Kind>(volume.kind());
    gives<SampleType>(volume.type());
    gives<double>(volume.background());
    gives<Index3>(volume.brick_shape());
    gives<Index3>(volume.margin());
    gives<Block>(volume.read(a.box));
    gives<Block>(volume.read(a.box, a.flag ? EdgeRule::background : EdgeRule::repeat));
    gives<std::optional<double>>(volume.uniform(a.box));
    gives<bool>(volume.sparse());
    gives<RecipeOptions>(volume.options());
    gives<Volume>(volume.placed(lattice.map, lattice.space));
    gives<std::shared_ptr<const void>>(volume.form(a.view, [] { return std::shared_ptr<const void>(); }));
}

// masks.hpp and resample.hpp

void use_masks(const Given& a, const Block& block, const Volume& volume, ValueRange& range) {
    gives<Block>(within(block, a.number, a.number));
    gives<Block>(below(block, a.number));
    gives<Block>(nonzero(block));
    gives<Block>(inverted(block));
    gives<int64_t>(count_on(block));
    gives<Block>(as_mask(block, a.kind));
    gives<Volume>(as_mask(volume));
    range = {a.number, a.number};
    range = {.min = a.number, .max = a.number};
    gives<double&>(range.min);
    gives<double&>(range.max);
    gives<bool>(std::as_const(range).empty());
    range.add(value_range(block));
    gives<ValueRange>(value_range(block));
    gives<ValueRange>(value_range(volume));
}

void use_resample(const Given& a, const Volume& volume, const Lattice& lattice) {
    gives<Volume>(rebounded(volume, a.box, a.number));
    gives<Volume>(on_lattice(volume, lattice));
    gives<Volume>(on_lattice(volume, lattice, a.flag ? Interpolation::nearest : Interpolation::linear));
    gives<Box>(bounds_on(lattice.map, lattice));
}

// brick_plan.hpp and bricks.hpp

static_assert(BrickPlan::max_bricks >= size_t{1} << 24);
static_assert(Halo().voxels == Index3{} && Halo(2).voxels == Index3::all(2) && Halo(2).edge == EdgeRule::background);
static_assert(Halo(Index3{1, 1, 0}, EdgeRule::repeat).edge == Halo(1, EdgeRule::repeat).edge);
static_assert(std::is_convertible_v<int, Halo> && std::is_convertible_v<Index3, Halo>);
static_assert(std::same_as<BrickMap, std::function<Block(const Box&, std::span<const Block>)>>);

void use_brick_plan(const Given& a, Brick& brick, const BrickPlan& plan) {
    brick = {a.size, a.box, a.flag, a.number};
    brick = {.index = a.size, .box = a.box, .tile = a.flag, .place = a.number};
    gives<size_t&>(brick.index);
    gives<Box&>(brick.box);
    gives<bool&>(brick.tile);
    gives<double&>(brick.place);
    gives<size_t>(BrickPlan::max_bricks);
    gives<BrickPlan>(BrickPlan(a.box, a.index));
    gives<BrickPlan>(BrickPlan(a.box, a.index, [](const Box&) { return true; }));
    gives<BrickPlan>(BrickPlan::in_file_order(a.box, a.large));
    gives<size_t>(plan.size());
    gives<const Brick&>(plan[a.size]);
    gives<bool>(plan.all_overlapping(a.box, [](const Brick&) { return true; }));
    gives<std::vector<Brick>>(plan.overlapping(a.box));
}

void use_bricks(const Given& a, const Volume& volume, const std::vector<Volume>& volumes, const BrickPlan& plan,
                Halo& halo, MapOptions& options, const BrickMap& map) {
    gives<Index3&>(halo.voxels);
    gives<EdgeRule&>(halo.edge);
    options = {a.kind, a.type, halo, a.number, a.flag};
    options = {.kind = a.kind, .type = a.type, .halo = halo, .background = a.number, .position_independent = a.flag};
    gives<Kind&>(options.kind);
    gives<SampleType&>(options.type);
    gives<Halo&>(options.halo);
    gives<double&>(options.background);
    gives<bool&>(options.position_independent);
    gives<Volume>(map_bricks(volumes, options, map));
    gives<Volume>(map_bricks({volume}, {}, [](const Box&, std::span<const Block> in) { return in[0]; }));
    gives<BrickPlan>(plan_bricks({volume}));
    gives<BrickPlan>(plan_bricks(volumes, halo));
    gives<BrickPlan>(plan_bricks(volume, a.box, a.index));
    gives<std::vector<Block>>(read_brick({volume}, plan[0]));
    gives<std::vector<Block>>(read_brick(volumes, plan[0], halo));
    const auto merge = [](size_t) {};
    const auto of_brick = [](const Brick& brick) { return brick.index; };
    const auto of_blocks = [](const Box&, std::span<const Block> blocks) { return blocks.size(); };
    reduce_bricks(plan, of_brick, merge);
    reduce_bricks(volumes, halo, of_blocks, merge);
    for_each_brick(volume, [](const Block&) {});
}

// work.hpp, error.hpp, random.hpp and disjoint_sets.hpp

static_assert(std::derived_from<Error, std::runtime_error> && std::derived_from<Cancelled, std::exception>);

// These are the first two numbers of SplitMix64 from a seed of zero.
static_assert(scrambled(0x9e3779b97f4a7c15) == 0xe220a8397b1dcdaf &&
              scrambled(0x3c6ef372fe94f82a) == 0x6e789e6aa1b965f4);
static_assert(Random(7, 3).bits() == 0x14ccac5e052070c && Random(7).uniform() == 0x1.e67b8d7aabff5p-1);

void use_work(const Given& a, const Cancelled& cancelled) {
    check_cancelled();
    require_memory(a.number, a.view);
    parallel_for(a.size, [](size_t) {});
    parallel_ranges(a.size, a.size, [](size_t, size_t) {});
    const auto make = [](size_t index) { return std::make_unique<size_t>(index); };
    in_order(a.size, make, [](std::unique_ptr<size_t>&&) {});
    gives<const char*>(cancelled.what());
    if (a.flag) throw Error("a plain message");
    throw Error("{} is not {:.2f}", a.text, a.number);
}

void use_random(const Given& a) {
    gives<uint64_t>(scrambled(a.bits));
    gives<uint64_t>(Random(a.bits).bits());
    gives<double>(Random(a.bits, a.bits).uniform());
}

void use_disjoint_sets(const Given& a) {
    DisjointSets<uint32_t> sets(a.size);
    gives<uint32_t>(sets.root(a.small));
    sets.join(a.small, a.small);
    DisjointSets<uint32_t>::Numbering numbering = std::move(sets).numbered();
    gives<std::vector<uint32_t>&>(numbering.set_of);
    gives<uint32_t&>(numbering.count);
}

// serialise.hpp, store.hpp and value.hpp

static_assert(ValueType<Tally> && ValueType<Volume> && ValueType<Mesh> && ValueType<Table>);

void use_serialise(const Given& a, const Tally& tally, string& bytes, string_view& rest, Tally& target) {
    serialise(tally, bytes);
    gives<size_t>(serialised_size(tally));
    deserialise(rest, target);
    gives<string>(to_bytes(tally));
    gives<Tally>(from_bytes<Tally>(a.view));
    const Store<Tally> store(a.size, [](size_t) { return Tally(); });
    gives<std::shared_ptr<const Tally>>(store[a.size]);
}

void use_value(const Tally& tally) {
    const Value value(tally);
    gives<bool>(static_cast<bool>(value));
    gives<string_view>(value.type());
    gives<bool>(value.is<Tally>());
    gives<const Tally&>(value.as<Tally>());
}

// datum.hpp

static_assert(std::same_as<Datum::List, std::vector<Datum>> && std::same_as<Datum::Object, std::vector<Member>>);
static_assert(std::is_nothrow_move_constructible_v<Datum> && std::is_nothrow_move_assignable_v<Datum>);

template <class... T>
void use_datum_as(Datum& datum, const Datum& fixed) {
    (gives<const T*>(fixed.get_if<T>()), ...);
    (gives<T*>(datum.get_if<T>()), ...);
    (gives<const T&>(fixed.get<T>()), ...);
}

void use_datum(const Given& a, Datum& datum, const Datum& fixed, Member& member) {
    Datum::List list{a.flag, a.large, a.integer, a.size, a.number, a.text, a.view, "text", a.point, a.index, Datum()};
    datum = list;
    datum = Datum::Object{{"name", fixed}};
    datum = fixed;
    list.push_back(std::move(datum));
    use_datum_as<bool, int64_t, double, string, Datum::List, Datum::Object>(list.back(), fixed);
    gives<bool>(fixed.is_null());
    gives<std::optional<double>>(fixed.number());
    gives<const Datum*>(fixed.find(a.view));
    gives<string>(fixed.json());
    gives<string>(fixed.json(a.integer));
    gives<string>(fixed.text());
    member = {.name = a.text, .value = fixed};
    gives<string&>(member.name);
    gives<Datum&>(member.value);
}

// formula.hpp

static_assert(max_formula_inputs >= 23);

void use_formula(const Given& a, const Lattice& lattice, const std::vector<Volume>& volumes, FormulaFunction& function,
                 FormulaOptions& options, const Datum::Object& constants) {
    const auto apply = [](std::span<const double* const>, std::span<double>) {};
    function = {a.text, a.integer, apply};
    function = {.name = a.text, .arguments = a.integer, .apply = apply};
    gives<string&>(function.name);
    gives<int&>(function.arguments);
    function.apply(std::span<const double* const>(), std::span<double>());
    options = {a.kind, constants, {function}, a.type};
    options = {.kind = a.kind, .constants = constants, .functions = {function}, .type = a.type};
    gives<Kind&>(options.kind);
    gives<Datum::Object&>(options.constants);
    gives<std::vector<FormulaFunction>&>(options.functions);
    gives<std::optional<SampleType>&>(options.type);
    gives<size_t>(max_formula_inputs);
    check_formula(a.text, a.size, options);
    gives<Volume>(from_formula(a.text, lattice, volumes, options));
}

// files.hpp, dense_samples.hpp and shared_output.hpp

static_assert(std::derived_from<InputPath, Path> && std::derived_from<OutputPath, Path>);
static_assert(std::is_nothrow_move_constructible_v<File>);

void use_files(const Given& a, const File& fixed, std::span<std::byte> bytes) {
    gives<InputPath>(InputPath{a.path});
    gives<OutputPath>(OutputPath{a.path});
    gives<bool>(has_suffix(a.path, a.view));
    File first(a.integer, a.text);
    File file(std::move(first));
    gives<File>(File::open(a.path));
    gives<File>(File::scratch());
    gives<const string&>(fixed.name());
    gives<int>(fixed.descriptor());
    gives<Path>(fixed.path());
    gives<uint64_t>(fixed.size());
    fixed.read_at(a.bits, bytes);
    fixed.write_at(a.bits, a.view);
    fixed.reserve(a.bits);
    file.append(a.view);
    gives<string_view>(as_text(std::span<const std::byte>(bytes)));
}

void use_dense_samples(const Given& a, const Volume& volume, const File& file, SlabOptions& options) {
    gives<SampleType>(dense_type(volume));
    write_samples(volume, file, a.bits);
    options = {a.large, a.large};
    options = {.slab_bytes = a.large, .layer_bytes = a.large};
    gives<int64_t&>(options.slab_bytes);
    gives<int64_t&>(options.layer_bytes);
    const auto encode = [](const Block& slab) { return string(as_text(slab.bytes())); };
    const auto take = [](const string&) {};
    encode_slabs(volume, a.text, encode, take);
    encode_slabs(volume, a.text, encode, take, options);
}

void use_shared_output(const Given& a, const File& file, FileParts& parts) {
    const auto place = [](size_t) { return 0.0; };
    parts = {a.bits, a.size, place};
    parts = {.file_size = a.bits, .count = a.size, .place = place};
    gives<uint64_t&>(parts.file_size);
    gives<size_t&>(parts.count);
    gives<double>(parts.place(a.size));
    write_shares(file, parts, [](const File&, size_t, size_t) {});
}

// table.hpp

static_assert(Table::type_name == "table" && std::same_as<Columns, std::vector<Column>>);
static_assert(std::same_as<Column::Integers, std::vector<int64_t>> && std::same_as<Column::Texts, Texts>);
static_assert(std::same_as<Column::Numbers, std::vector<double>>);

void use_table(const Given& a, Column& column, const Columns& columns, const Table& table) {
    column = {a.text, Column::Integers()};
    column = {.name = a.text, .values = Column::Numbers()};
    gives<string&>(column.name);
    // A plugin's visitor handles just these three, so a fourth would break it.
    gives<std::variant<Column::Integers, Column::Numbers, Column::Texts>&>(column.values);
    gives<size_t>(columns[0].size());
    gives<Table>(Table());
    gives<Table>(Table(columns));
    gives<Table>(Table::chunked(a.size, [](size_t, size_t) { return Columns(); }));
    gives<size_t>(table.row_count());
    gives<const Columns&>(table.layout());
    gives<size_t>(table.chunk_count());
    gives<Columns>(table.chunk(a.size));
    gives<Columns>(table.whole());
}

// mesh_data.hpp and mesh.hpp

static_assert(std::same_as<VertexIndex, uint32_t> && Mesh::type_name == "mesh" && Mesh::max_vertices >= 0xffffffff);

void use_attribute_and_group(const Given& a, Attribute& attribute, Group& group) {
    attribute = {a.text, Domain::vertex, a.integer, a.type, {a.number}};
    attribute = {.name = a.text, .domain = Domain::corner, .width = a.integer, .stored_as = a.type, .values = {}};
    gives<string&>(attribute.name);
    gives<Domain&>(attribute.domain);
    gives<int&>(attribute.width);
    gives<SampleType&>(attribute.stored_as);
    gives<std::vector<double>&>(attribute.values);
    gives<std::span<double>>(attribute[a.size]);
    gives<std::span<const double>>(std::as_const(attribute)[a.size]);
    group = {a.text, Domain::face, {a.size}};
    group = {.name = a.text, .domain = a.domain, .members = {a.size}};
    gives<string&>(group.name);
    gives<Domain&>(group.domain);
    gives<Sizes&>(group.members);
}

void use_mesh_data(const Given& a, MeshData& data, const MeshData& fixed) {
    data = {fixed.points, fixed.corners, fixed.face_starts, fixed.attributes, fixed.groups};
    data = {.points = {}, .corners = {}, .face_starts = {}, .attributes = {}, .groups = {}};
    gives<std::vector<Vec3>&>(data.points);
    gives<std::vector<VertexIndex>&>(data.corners);
    gives<Sizes&>(data.face_starts);
    gives<std::vector<Attribute>&>(data.attributes);
    gives<std::vector<Group>&>(data.groups);
    gives<size_t>(fixed.face_count());
    gives<size_t>(fixed.first_corner(a.size));
    gives<std::span<const VertexIndex>>(fixed.face(a.size));
    gives<size_t>(fixed.count(a.domain));
    data.add_face(fixed.face(a.size));
    data.add_face({a.vertex, a.vertex, a.vertex});
    gives<const Attribute*>(fixed.attribute(a.view, a.domain));
    gives<Attribute*>(data.attribute(a.view, a.domain));
    gives<const Group*>(fixed.group(a.view, a.domain));
    gives<Group&>(data.ensure_group(a.view, a.domain));
    gives<MeshData>(fixed.layout());
    fixed.validate();
}

void use_chunks(const Given& a, const MeshData& data, MeshCounts& counts, MeshPart& part, MeshChunk& chunk,
                const MeshChunk& fixed) {
    counts = {a.size, a.size, a.size};
    counts = {.vertices = a.size, .faces = a.size, .corners = a.size};
    gives<size_t&>(counts.vertices);
    gives<size_t&>(counts.faces);
    gives<size_t&>(counts.corners);
    gives<size_t>(fixed.begin[a.domain]);
    gives<size_t>(fixed.begin.triangles());
    gives<MeshCounts>(fixed.begin + fixed.end);
    gives<bool>(fixed.begin == fixed.end);
    part = {data, {a.vertex}};
    part = {.data = data, .borrowed = {a.vertex}};
    gives<MeshData&>(part.data);
    gives<std::vector<VertexIndex>&>(part.borrowed);
    chunk = {fixed.part, counts, counts, counts};
    chunk = {.part = fixed.part, .begin = counts, .end = counts, .before = counts};
    gives<std::shared_ptr<const MeshPart>&>(chunk.part);
    gives<MeshCounts&>(chunk.begin);
    gives<MeshCounts&>(chunk.end);
    gives<MeshCounts&>(chunk.before);
    gives<const MeshData&>(fixed.data());
    gives<MeshCounts>(fixed.counts());
    gives<VertexIndex>(fixed.global(a.vertex));
    gives<std::span<const size_t>>(fixed.members(data.groups[0]));
}

void use_mesh(const Given& a, const MeshData& data, const Mesh& mesh, const std::vector<MeshCounts>& counts) {
    const auto make = [](size_t) { return MeshPart(); };
    gives<size_t>(Mesh::max_vertices);
    gives<Mesh>(Mesh());
    gives<Mesh>(Mesh(data));
    gives<Mesh>(Mesh::chunked(counts, mesh.extent(), data, make));
    gives<Mesh>(Mesh::chunked(counts, mesh.extent(), data, make, std::vector<double>()));
    gives<const MeshCounts&>(mesh.counts());
    gives<const Extent&>(mesh.extent());
    gives<const MeshData&>(mesh.layout());
    gives<size_t>(mesh.chunk_count());
    gives<MeshChunk>(mesh.chunk(a.size));
    gives<double>(mesh.place(a.size));
    gives<const MeshData&>(mesh.whole());
}

// mesh_builder.hpp, attributes.hpp and topology.hpp

void use_mesh_builder(const Given& a, MeshData& data, const MeshData& fixed, Origin& origin, const Affine& map) {
    origin = {{a.size, a.size, a.size}, a.point};
    origin = {.elements = {a.size, a.size, a.size}, .weights = a.point};
    gives<std::array<size_t, 3>&>(origin.elements);
    gives<Vec3&>(origin.weights);
    gives<Origin>(Origin::at(a.size));
    gives<Origin>(Origin::between(a.size, a.size, a.number));
    gives<Origin>(Origin::nowhere());
    MeshBuilder builder(fixed);
    gives<const MeshData&>(std::as_const(builder).mesh());
    builder.reserve(a.size, a.size);
    gives<VertexIndex>(builder.add_vertex(a.point, Origin::nowhere()));
    gives<VertexIndex>(builder.copy_vertex(a.size));
    builder.add_corner(a.vertex, Origin::nowhere());
    gives<size_t>(builder.end_face(Origin::nowhere()));
    builder.add_polygon(fixed.face(0), std::span<const Origin>(), Origin::nowhere());
    builder.add_polygon(fixed.face(0), std::span<const Origin>(), Origin::nowhere(), a.flag);
    gives<size_t>(builder.copy_face(a.size, [](VertexIndex vertex) { return vertex; }));
    gives<MeshData>(std::move(builder).finish());
    gives<MeshData>(with_faces(fixed, std::vector<bool>()));
    gives<MeshData>(as_point_cloud(fixed));
    append_mesh(data, fixed);
    reverse_faces(data, [](size_t) { return true; });
    transform_mesh(data, map);
}

void use_attributes(const Given& a, MeshData& data, const MeshData& fixed, const MeshChunk& chunk) {
    const Memberships groups(fixed, a.domain);
    gives<Memberships>(Memberships(chunk, a.domain));
    gives<uint32_t>(groups.set_of(a.size));
    gives<size_t>(groups.set_count());
    gives<Sizes>(groups.groups_in(a.small));
    gives<double>(default_value(fixed.attributes[0]));
    gives<Attribute>(on_corners(fixed, fixed.attributes[0]));
    gives<bool>(has_vertex_shading(fixed));
    move_shading_to_corners(data);
    gives<bool>(move_to_vertices(data, a.view));
    gives<bool>(look_like_one_face(fixed, groups, std::span<const size_t>()));
    gives<std::array<size_t, 3>>(spanning_corners(fixed, a.size));
    gives<Vec3>(barycentric(a.point, a.point, a.point, a.point));
}

static_assert(HalfEdges::none == SIZE_MAX);

void use_topology(const Given& a, const MeshData& data) {
    for_each_side(data, [](size_t, VertexIndex, VertexIndex) {});
    for_each_edge(data, [](std::span<const size_t>) {});
    gives<bool>(is_closed(data));
    gives<Sizes>(unmatched_sides(data));
    const HalfEdges edges(data);
    gives<size_t>(edges.face(a.size));
    gives<size_t>(edges.next(a.size));
    gives<size_t>(edges.previous(a.size));
    gives<size_t>(edges.opposite(a.size));
    gives<VertexIndex>(edges.from(a.size));
    gives<VertexIndex>(edges.to(a.size));
    gives<double>(edges.angle(a.size, a.point));
    gives<bool>(is_inside_out(data));
    gives<std::vector<Vec3>>(face_normals(data));
    gives<bool>(is_sharper(a.point, a.point, a.number));
    gives<std::vector<VertexIndex>>(weld_points(std::span<const Vec3>(), a.number));
}

// predicates.hpp, triangulation.hpp and triangles.hpp

static_assert(seen_along(2, {1, 2, 3}) == Vec2{.x = 1, .y = 2} && Vec2{} < Vec2{0, 1});
static_assert(std::same_as<CornerTriangle, std::array<size_t, 3>>);

void use_triangulation(const Given& a, const MeshData& data, Vec2& flat, std::vector<CornerTriangle>& triangles) {
    const std::span<const Vec3> points = data.points;
    const std::span<const size_t> starts = data.face_starts;
    gives<double&>(flat.x);
    gives<double&>(flat.y);
    gives<int>(orientation(flat, flat, flat));
    gives<int>(orientation(a.point, a.point, a.point, a.point));
    gives<Vec2>(seen_along(a.integer, a.point));
    gives<std::vector<CornerTriangle>>(triangulate_rings(std::span<const Vec2>(), starts));
    gives<std::vector<CornerTriangle>>(triangulate_rings(points, data.face(0), starts, a.point));
    gives<Vec3>(area_vector(points, data.face(0)));
    gives<int>(main_axis(a.point));
    gives<std::array<Vec3, 2>>(tangents_of(a.point));
    gives<Vec2>(seen_from(a.point, a.point));
    triangulate_face(points, data.face(0), triangles);
    const auto visit = [](size_t, const CornerTriangle&) {};
    for_each_triangle(data, visit);
    for_each_triangle(data, visit, a.size);
    for_each_triangle(data, visit, a.size, a.size);
}

void use_triangles(const Given& a, const MeshData& data) {
    const Triangles triangles(data);
    gives<const MeshData&>(triangles.mesh());
    gives<size_t>(triangles.size());
    gives<CornerTriangle>(triangles.corners(a.size));
    gives<size_t>(triangles.face(a.size));
    gives<std::array<Vec3, 3>>(triangles[a.size]);
    gives<Vec3>(triangles.area_vector(a.size));
    gives<const Extent&>(triangles.extent());
}

// column_grid.hpp, triangle_tree.hpp and inside_test.hpp

void use_column_grid(const Given& a, const Triangles& triangles, ColumnGrid::Crossing& crossing,
                     std::vector<ColumnGrid::Crossing>& found) {
    crossing = {a.number, a.integer, a.size};
    gives<double&>(crossing.height);
    gives<int&>(crossing.step);
    gives<size_t&>(crossing.triangle);
    const ColumnGrid grid(triangles, a.integer);
    gives<std::optional<int>>(grid.winding_number(a.point));
    grid.crossings(a.point, found);
}

void use_triangle_tree(const Given& a, const Triangles& triangles, TriangleTree::Hit& hit) {
    hit = {a.size, a.point, a.number};
    gives<size_t&>(hit.triangle);
    gives<Vec3&>(hit.point);
    gives<double&>(hit.distance);
    const TriangleTree tree(triangles);
    gives<std::optional<TriangleTree::Hit>>(tree.nearest(a.point));
    gives<std::optional<TriangleTree::Hit>>(tree.nearest(a.point, a.number));
    gives<std::optional<TriangleTree::Hit>>(tree.first_hit(a.point, a.point));
    gives<std::optional<TriangleTree::Hit>>(tree.first_hit(a.point, a.point, a.size));
    gives<double>(tree.winding_number(a.point, a.number));
}

void use_inside_test(const Given& a, const MeshData& data) {
    const InsideTest test(data);
    gives<bool>(test.contains(a.point));
    gives<bool>(test.watertight());
    gives<string>(test.warning());
    gives<const Triangles&>(test.triangles());
    gives<const ColumnGrid&>(test.columns(a.integer));
    gives<const TriangleTree&>(test.tree());
}

// operator.hpp, parameter.hpp, port.hpp and context.hpp

static_assert(std::derived_from<Context, Arguments>);

template <class T>
void use_parameter(const Given& a, Operator& op, const Context& context) {
    const Parameter<T> parameter = op.param<T>(a.view, a.view);
    gives<Parameter<T>>(parameter.or_default(Datum()));
    gives<Parameter<T>>(parameter.at_least(a.number));
    gives<Parameter<T>>(parameter.above(a.number));
    gives<Parameter<T>>(parameter.at_most(a.number));
    gives<Parameter<T>>(parameter.one_of({1, "two"}));
    gives<size_t>(parameter.index());
    gives<T>(context[parameter]);
    gives<T>(static_cast<const Arguments&>(context)[parameter]);
}

template <class... T>
void use_parameters(const Given& a, Operator& op, const Context& context) {
    (use_parameter<T>(a, op, context), ...);
    (use_parameter<std::optional<T>>(a, op, context), ...);
    (use_parameter<std::vector<T>>(a, op, context), ...);
}

template <class T, class Result = T>
void use_input(const Given& a, Operator& op, const Context& context) {
    const Input<T> input = op.input<T>(a.view, a.view);
    gives<Input<T>>(input.of_kind({Kind::mask, Kind::sdf}));
    gives<size_t>(input.index());
    gives<Result>(context[input]);
    gives<const Texts&>(context.link_names(input));
    const Arguments& arguments = context;
    gives<bool>(arguments.is_linked(input));
    gives<size_t>(arguments.link_count(input));
}

template <class T>
void use_ports(const Given& a, Operator& op, Context& context, const T& value) {
    use_input<T, const T&>(a, op, context);
    const Output<T> output = op.output<T>(a.view, a.view);
    gives<size_t>(output.index());
    gives<Output<T>>(Output<T>(a.size));
    gives<bool>(std::as_const(context).wants(output));
    context.set(output, value);
}

void use_operator(const Given& a, Operator& op, Context& context, const Volume& volume) {
    use_parameters<bool, int64_t, double, string, Vec3, Index3, InputPath, OutputPath, Datum::Object>(a, op, context);
    use_parameter<std::optional<std::vector<Vec3>>>(a, op, context);
    use_ports(a, op, context, volume);
    use_ports(a, op, context, Mesh());
    use_ports(a, op, context, Table());
    use_ports(a, op, context, Tally());
    using Either = std::variant<Mesh, Volume>;
    use_input<Either>(a, op, context);
    use_input<std::optional<Volume>>(a, op, context);
    use_input<std::optional<Either>>(a, op, context);
    use_input<std::vector<Mesh>>(a, op, context);
    use_input<std::vector<Either>>(a, op, context);
    op.help(a.view);
    op.fact(a.view, a.view);
    op.facts_named_by(op.param<Datum::Object>(a.view, a.view));
    op.sink();
    op.writes_shares([](const Arguments&) { return true; });
    op.check([](const Arguments&) {});
    op.run([](Context&) {});
}

template <class... Format>
void use_offered_formats(const Given& a, const Arguments& arguments) {
    (gives<const Format*>(arguments.format_of<Format>(a.path)), ...);
    (gives<string>(arguments.suffixes_of<Format>()), ...);
}

void use_context(const Given& a, Context& context, const Context& fixed) {
    use_offered_formats<VolumeFormat, MeshFormat, TableFormat>(a, fixed);
    context.fact(a.view, Datum());
    gives<bool>(fixed.facts_are_used());
    context.warn(a.text);
    context.say(a.text);
    gives<const string&>(fixed.name());
    context.progress(a.number);
    gives<File&>(context.create(a.path));
    context.depends_on(a.path);
    gives<Store<Tally>>(fixed.store(a.size, [](size_t) { return Tally(); }));
}

// volume_format.hpp and formats.hpp

static_assert(VolumeFormat::kind == "volume_format" && MeshFormat::kind == "mesh_format");
static_assert(TableFormat::kind == "table_format");
static_assert(std::same_as<Stretch::Sink, std::function<void(std::span<const std::byte>)>>);

void use_format_options(const Given& a, VolumeReadOptions& reading, VolumeWriteOptions& writing) {
    reading = {a.text, a.large};
    reading = {.grid = a.text, .frame = a.large};
    gives<std::optional<string>&>(reading.grid);
    gives<std::optional<int64_t>&>(reading.frame);
    writing = {a.flag, a.text};
    writing = {.compress = a.flag, .grid = a.text};
    gives<bool&>(writing.compress);
    gives<std::optional<string>&>(writing.grid);
}

void use_stored_slices(const Given& a, const File& file, const Lattice& lattice, Stretch& stretch,
                       StoredSlices& slices) {
    const auto decode = [](const File&, const Stretch::Sink&) {};
    stretch = {a.text, a.bits, a.bits, std::endian::big, decode};
    stretch = {.file = a.text, .size = a.bits, .offset = a.bits, .endian = std::endian::big, .decode = decode};
    gives<string&>(stretch.file);
    gives<uint64_t&>(stretch.size);
    gives<uint64_t&>(stretch.offset);
    gives<std::endian&>(stretch.endian);
    stretch.decode(file, Stretch::Sink());
    slices = {lattice, a.type, {stretch}, a.flag, {a.text}};
    slices = {.lattice = lattice, .type = a.type, .stretches = {}, .gives_slice_distance = a.flag, .warnings = {}};
    gives<Lattice&>(slices.lattice);
    gives<SampleType&>(slices.type);
    gives<std::vector<Stretch>&>(slices.stretches);
    gives<bool&>(slices.gives_slice_distance);
    gives<Texts&>(slices.warnings);
}

void use_volume_format(const Given& a, Context& context, const Volume& volume, const File& file, VolumeFormat& format) {
    const auto read = [=](const Path&, const VolumeReadOptions&, Context&) { return volume; };
    const auto write = [](const Volume&, const Path&, const VolumeWriteOptions&, Context&) {};
    const auto locate = [](const File&, const VolumeReadOptions&) { return StoredSlices(); };
    format = {read, write, locate};
    format = {.read = nullptr, .write = nullptr, .locate = locate};
    gives<Volume>(format.read(a.path, VolumeReadOptions(), context));
    format.write(volume, a.path, VolumeWriteOptions(), context);
    gives<StoredSlices>(format.locate(file, VolumeReadOptions()));
}

void use_formats(const Given& a, Context& context, MeshFormat& meshes, TableFormat& tables) {
    const auto read = [](const Path&, Context&) { return Mesh(); };
    const auto write = [](const Mesh&, const Path&, Context&) {};
    meshes = {read, write};
    meshes = {.read = read, .write = write};
    gives<Mesh>(meshes.read(a.path, context));
    meshes.write(Mesh(), a.path, context);
    const auto write_table = [](const Table&, const Path&, Context&) {};
    tables = {write_table};
    tables = {.write = write_table};
    tables.write(Table(), a.path, context);
}

// runner.hpp

void use_runner(const Given& a, RunSettings& settings, RunResult& result, const std::stop_token& stop) {
    const auto on_progress = [](const string&, double) {};
    settings = {Datum::Object(), {{a.text, Value()}}, a.integer, a.large, a.path, a.path, on_progress, stop};
    settings = {.parameters = {{"spacing", 0.1}},
                .inputs = {{"mesh", Value(Mesh())}},
                .threads = a.integer,
                .memory = a.large,
                .scratch = a.path,
                .cache = a.path,
                .on_progress = on_progress,
                .stop = stop};
    gives<Datum::Object&>(settings.parameters);
    gives<std::vector<std::pair<string, Value>>&>(settings.inputs);
    gives<int&>(settings.threads);
    gives<int64_t&>(settings.memory);
    gives<Path&>(settings.scratch);
    gives<Path&>(settings.cache);
    settings.on_progress(a.text, a.number);
    gives<std::stop_token&>(settings.stop);
    gives<std::map<string, Value>&>(result.outputs);
    gives<Texts&>(result.printed);
    gives<Texts&>(result.warnings);
    gives<Datum&>(result.report);
    gives<const Datum&>(std::as_const(result).fact(a.view, a.view));
    const Runner runner(std::vector<Path>{a.path});
    gives<RunResult>(runner.run(a.text));
    gives<RunResult>(runner.run(a.text, settings));
    gives<RunResult>(runner.run_text(a.text));
    gives<RunResult>(runner.run_text(a.text, settings));
    gives<RunResult>(runner.run_operator(a.text));
    gives<RunResult>(runner.run_operator(a.text, settings));
}

// plugin.hpp

void declare_nothing(Operator& /*op*/) {}

template <class Format>
Format empty_format() {
    return {};
}

/// A program that links only `voxflow::sdk` finds the shipped plugins and graphs.
void fill_a_cube() {
    const Runner runner;
    const Value model = runner.run_operator("box", {.parameters = {{"size", 3.5}}}).outputs.at("mesh");
    const RunResult result = runner.run("hit_points", {.parameters = {{"spacing", 1}}, .inputs = {{"mesh", model}}});
    const size_t points = result.outputs.at("points").as<Mesh>().counts().vertices;
    if (points != 64) throw Error("the cube holds {} points, not 64", points);
}

} // namespace release_1

VOXFLOW_PLUGIN("names", "1.0", operation("nothing", release_1::declare_nothing),
               file_format(".volume", release_1::empty_format<VolumeFormat>),
               file_format(".mesh", release_1::empty_format<MeshFormat>),
               file_format(".table", release_1::empty_format<TableFormat>))

int main() try {
    release_1::fill_a_cube();
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
