// Uses each public name that SDK 1.1 adds to <voxflow/voxflow.hpp>. The other headers are in further_names.cpp.
//
// The functions named use_... are never called. They are linked, so a missing definition is an error. They are written
// as a plugin would write them, so a new overload, default argument or trailing member does no harm.
#include "../../release_1/sdk/gives.hpp"
#include "operators.hpp"

using namespace voxflow;

namespace release_2 {

using release_1::gives;
using std::int64_t;
using std::size_t;
using std::string;
using Path = std::filesystem::path;
using Texts = std::vector<string>;

void use_units(const Volume& volume, const Mesh& mesh, const Table& table) {
    using enum LengthUnit;
    for (const LengthUnit unit : {none, pm, angstrom, nm, um, mm, cm, dm, m, km, inch, foot}) {
        gives<std::string_view>(name_of(unit));
        gives<double>(conversion_factor(unit, mm));
        gives<string>(symbol_of(unit));
        gives<string>(symbol_of(unit, 3));
    }
    gives<std::optional<LengthUnit>>(length_unit_named("um"));
    gives<LengthUnit>(checked_length_unit("um"));
    gives<int>(length_power_of("area"));
    gives<LengthUnit>(volume.with_unit(um).unit());
    gives<LengthUnit>(mesh.with_unit(um).unit());
    gives<LengthUnit>(table.with_unit(um).unit());
}

void use_operator(Operator& op, Context& context, const Volume& volume) {
    op.runs_last();
    gives<const Volume&>(context[op.input<Volume>("volume", "help").or_vector()]);
    context.set(op.output<SameType>("same", "help"), {Value(volume)});
    context.set(op.output<Chart>("chart", "help"), {.description = "words", .svg = "<svg/>"});
    gives<Texts>(context.warnings_of([] {}));
    gives<bool>(context.pipeline_reads(Path("file")));
}

void use_sparse_blocks(const Volume& volume, const Block& block, const Box& box, Index3 cell, const float* samples) {
    static_assert(SparseBlock::side == 8 && SparseBlock::leaf_voxels == 512);
    gives<Tiling>(SparseBlock::tiling);
    SparseBlock sparse(box, SampleType::float32, 0.5);
    sparse.reserve(size_t{1});
    sparse.set_leaf(cell, samples);
    sparse.fill_leaf(cell, 0.5);
    sparse.fill(box, 0.5);
    sparse.paste(block);
    sparse.paste(SparseBlock(block));
    gives<float*>(sparse.writable_leaf<float>(cell));

    const SparseBlock fixed = volume.read_leaves(box);
    gives<Box>(fixed.box());
    gives<Box>(fixed.cells());
    gives<SampleType>(fixed.type());
    gives<bool>(fixed.is_whole());
    gives<size_t>(fixed.byte_count());
    gives<std::optional<double>>(fixed.uniform());
    gives<std::optional<double>>(fixed.uniform(box));
    gives<std::optional<double>>(fixed.value_of(cell));
    gives<const Word*>(fixed.leaf<Word>(cell));
    gives<double>(fixed.at(cell));
    gives<Block>(fixed.block());
    gives<Block>(fixed.block(box));
    gives<SparseBlock>(fixed.in_leaves());
    gives<SparseBlock>(fixed.converted(SampleType::uint8));
    gives<SparseBlock>(fixed.reframed(box).reframed(box, 0.5));
    gives<SparseBlock>(fixed.moved_to(cell));
    gives<SparseBlock>(SparseBlock::decoded(fixed.encoded()));

    const auto plain = [](const Box&) { return Block(); };
    const auto uniform = [](const Box&) { return std::optional(0.5); };
    const Volume::LeafRecipe leaves = [](const Box&) { return SparseBlock(); };
    const SampleMap first = [](std::span<const Block> inputs) { return inputs[0]; };
    const SampleType type = SampleType::float32;
    gives<SparseBlock>(sparse_block_of(box, type, PortionMaker{.uniform = uniform, .make = plain, .halo = cell}));
    gives<SparseBlock>(joined(box, type, std::vector<std::shared_ptr<const SparseBlock>>()));
    gives<SparseBlock>(map_samples(std::span(&fixed, 1), type, first));
    gives<Volume>(Volume::leaf_recipe(volume.lattice(), Kind::scalar, type, leaves, volume.options()));
    gives<Volume>(
        Volume::leaf_recipe(volume.lattice(), Kind::sdf, type, BothRecipes{.leaves = leaves, .plain = plain}));
    gives<bool>(volume.has_leaves());
    gives<std::optional<double>>(volume.uniform_value(box, EdgeRule::repeat));
    gives<std::optional<double>>(volume.uniform_value(box, 0.5));
}

void use_vectors(const Volume& volume, const Lattice& lattice) {
    gives<Volume>(Volume::of_components({volume.component(0), volume, volume}));
    gives<std::vector<Volume>>(components_of(volume));
    gives<Volume>(map_components(volume, [](const Volume& one) { return one; }));
    gives<bool>(volume.kind() == Kind::vector && is_staggered(volume));
    gives<Lattice>(face_lattice(lattice, 0));
    gives<Volume>(placed_component(volume, 0));
    gives<Volume>(resample_components(volume, lattice, [](const Volume& one, const Lattice&) { return one; }));
    gives<Volume>(at_centres(volume));
    gives<std::optional<string>>(warning_if_misplaced("within", volume, volume));
    gives<Volume>(turned_vectors(volume, std::array<Vec3, 3>{}));
    gives<Volume>(magnitude(volume));
    const VectorRecipe make = [](const Box&) { return std::array<SparseBlock, 3>(); };
    gives<Volume>(vector_recipe(lattice, SampleType::float32, make, std::array<RecipeOptions, 3>{}));
}

void use_volume_description(const Volume& volume) {
    const MetadataEntry entry{.name = "author", .type = "string", .bytes = "text"};
    gives<bool>(entry == volume.description().metadata.front());
    for (const GridClass grid_class : {GridClass::unknown, GridClass::fog, GridClass::staggered})
        gives<Volume>(volume.described(VolumeDescription{.name = "density",
                                                         .metadata = {entry},
                                                         .source_file = "file",
                                                         .source_index = size_t{1},
                                                         .source_stamp = "stamp",
                                                         .grid_class = grid_class,
                                                         .active = volume,
                                                         .half_floats = true,
                                                         .is_as_stored = true}));
    gives<Volume>(inheriting(volume, volume));
    gives<Volume>(active_voxels(volume));
}

void use_volume_helpers(const Volume& volume, const Block& block, const Box& box, std::span<double> values) {
    gives<std::array<Box, 2>>(box.cut(0, 4));
    gives<std::array<Box, 2>>(box.halves(0));
    gives<Block>(either(block, block));
    gives<Volume>(for_several_readers(volume));
    gives<int64_t>(total_of_bricks(
        {volume}, int64_t{0}, [](int64_t&, std::span<const Block>) {}, [](int64_t&, const int64_t&) {}));
    const FormulaOptions options{.functions = {noise_function(int64_t{1})}, .type = SampleType::uint8};
    gives<Volume>(from_formula_where_active("a", {volume}, options));
    const PerlinLayer layer{.frequency = 0.1, .amplitude = 1, .key = std::uint64_t{1}, .offset = Vec3{}};
    gives<Vector3<float>>(layer.gradient(int64_t{1}, int64_t{2}, int64_t{3}));
    PerlinLayer::of(int64_t{1}, 0, 0.1, 1).sample(std::vector<const double*>(), values);
}

void use_fields(const Volume& volume, const Box& box, const Brick& piece) {
    const BrickPlan plan = plan_pieces(box, [](const Box&) { return false; });
    const FieldOptions options{.type = SampleType::uint8, .halo = {1, EdgeRule::repeat}, .background = 0.5};
    const PieceChoice choice = [](const Brick&) { return true; };
    Field field(volume.lattice(), plan, options);
    const Field fixed = Field::of(volume, plan);
    gives<Lattice>(fixed.lattice());
    gives<BrickPlan>(fixed.plan());
    gives<Block>(fixed.read(box));
    gives<Block>(fixed.piece(piece));
    gives<std::optional<double>>(fixed.uniform(box));
    gives<Volume>(fixed.volume(Kind::labels, SampleType::int32));
    field.update([](const Brick&, Block&) {}, choice);
    gives<double>(field.update_along({0, 1}, [](int, std::span<Block>) { return 0.5; }));
    update_fields(
        {field, fixed}, [](const Brick&, std::span<Block>) {}, choice);
    const auto gather = [](const Brick&) { return Gathered<int>{.items = {1}}; };
    gives<std::vector<int>>(visit_pieces(plan, gather, choice).items);
}

void use_chunks_and_folders(const Volume& volume, const InputFolder& input, const OutputFolder& output,
                            std::span<std::byte> bytes) {
    const StoredParts parts{.shape = Index3::all(64),
                            .has = [](Index3) { return true; },
                            .list = [] { return std::optional<std::vector<Index3>>(); }};
    gives<Volume>(chunked_volume(ChunkedSamples{.lattice = volume.lattice(),
                                                .type = SampleType::uint8,
                                                .chunk_shape = Index3::all(64),
                                                .decode = [](const Box&) { return std::optional<Block>(); },
                                                .fill = 0.5,
                                                .parts = parts}));
    to_native_order(bytes, size_t{2}, std::endian::big);
    gives<Block>(block_from_array(volume.bounds(), SampleType::uint8, bytes.data(), Vector3<size_t>{1, 2, 4}));
    const ChunkGroups groups(volume);
    gives<Index3>(groups.chunk_shape());
    gives<double>(groups.fill());
    gives<double>(groups.place(groups.size()));
    gives<std::vector<Block>>(groups.make(groups.size()));
    gives<Path>(input.path());
    gives<bool>(input.has("name"));
    gives<Texts>(input.list("name"));
    gives<std::optional<string>>(output.read("name"));
}

void use_volume_formats(VolumeFormat& format, StoredSlices& slices, const Path& path) {
    const VolumeReadOptions options{.grid = "0",
                                    .frame = int64_t{0},
                                    .series = int64_t{0},
                                    .kind = Kind::labels,
                                    .form = VolumeReadOptions::Form::automatic,
                                    .planes_are_slices = true,
                                    .is_chosen = [](const Path&) { return true; },
                                    .level = int64_t{1}};
    gives<bool>(options.form == VolumeReadOptions::Form::sform || options.form == VolumeReadOptions::Form::qform);
    const FollowedOptions followed{.grid = true, .frame = true, .series = true, .form = true, .planes = true};
    gives<Texts>(unused_options(path, options, followed));
    slices.unit = LengthUnit::mm;
    slices.files_of_set = Texts();
    format.check_writing = [](const Path&, const VolumeWriteOptions& asked) { gives<int64_t>(asked.levels); };
    format.writes_shares = [](const Path&, const VolumeWriteOptions&) { return true; };
    format.list_choices = [](const Path&, Context&) {
        const FileChoices::Choice choice{.value = "0", .summary = "words"};
        return std::vector{FileChoices{.parameter = "grid", .choices = {choice}}};
    };
    format.may_be_raw = format.writes_vectors = format.has_levels = format.reads_many_files = true;
    gives<bool>(format.can_read() && format.can_write() && format.can_write_vectors());
}

void use_mesh_formats(MeshFormat& format, const TableFormat& tables, const Arguments& arguments, const Path& path) {
    using Precision = MeshWriteOptions::Precision;
    for (const Precision precision : {Precision::automatic, Precision::floats, Precision::doubles})
        format.check_writing(
            path, {.ascii = true, .precision = precision, .grid = "points", .split = "part", .centered_pivots = true});
    format.write_with = [](const Mesh&, const Path&, const MeshWriteOptions&, Context&) {};
    format.read_with = [](const Path&, const MeshReadOptions& options, Context&) {
        gives<std::optional<string>>(options.grid);
        return Mesh(MeshData());
    };
    format.read_header = [](const File&) {
        return std::optional(MeshHeader{.vertices = std::uint64_t{3}, .faces = 1, .unit = LengthUnit::mm});
    };
    format.check_writing = [](const Path&, const MeshWriteOptions&) {};
    format.writes_shares = [](const Path&, const MeshWriteOptions&) { return true; };
    format.has_grids = format.has_objects = format.has_pivots = true;
    gives<bool>(format.can_read() && format.can_write() && tables.can_write());
    gives<const MeshFormat*>(arguments.format_of(path, &MeshFormat::can_read));
    gives<string>(arguments.suffixes_of(&MeshFormat::can_write));
}

void use_mesh_chunks(const Mesh& mesh, const Extent& extent) {
    gives<double>(whole_bytes(mesh) + whole_bytes(mesh.counts()) + whole_bytes(mesh.counts(), mesh.layout()));
    gives<double>(small_mesh_bytes);
    gives<const MeshData&>(whole_to_work_on(mesh, 0.5, 0.5));
    gives<bool>(is_chunked(mesh) && is_worth_streaming(mesh));
    gives<std::vector<MeshCounts>>(chunk_counts(mesh));
    gives<Mesh>(map_chunks(mesh, extent, [](MeshData&) {}));
}

void use_objects_and_materials(const Mesh& mesh, MeshData& data, const std::vector<size_t>& numbers) {
    using Object = MeshDescription::Object;
    using Material = MeshDescription::Material;
    const Material steel{
        .name = "steel", .group = "", .color = MeshDescription::Color{1, 1, 1, 1}, .metallic = 0.5, .roughness = 0.5};
    const MeshDescription description{.objects = {Object{.name = "bolt", .group = "bolt"}}, .materials = {steel}};
    gives<bool>(description.empty() || mesh.described(description).description() == description);
    gives<const Object*>(main_object(description));

    SceneContents::Elements elements{.vertices = numbers, .faces = numbers};
    gives<std::vector<size_t>&>(elements[Domain::face]);
    gives<MeshDescription>(add_scene_groups(
        data, {.objects = {{"bolt", elements}}, .groups = {{"cap", elements}}, .materials = {{steel, elements}}}));
    const GroupRoles roles(mesh);
    const GroupRoles::Sorted sorted = roles.sorted(numbers);
    gives<const Object*>(roles.object(sorted.object.value_or(0)));
    gives<const Material*>(roles.material(sorted.material.value_or(0)));
    gives<std::vector<size_t>>(sorted.others);

    gives<const Attribute*>(split_attribute(mesh, "label"));
    gives<bool>(keeps_objects_apart(mesh));
    const MeshObjects objects(mesh, std::nullopt);
    gives<string>(objects.name(objects.size()));
    gives<Mesh>(objects.mesh(objects.size()));
    gives<string>(objects.losses());
}

void use_tables(const Table& table, const Datum::Object& values, const Lattice& lattice, const Box& box) {
    gives<string>(csv_cell("text"));
    gives<string>(as_markup("text"));
    gives<Column::Numbers>(TableExpression("a", table.layout()).of(table.whole()));
    gives<Column::Numbers>(TableExpression("a", table.layout(), values).of(table.whole()));
    gives<Table>(rows_where(rows_where(table, "a"), "a", values));
    gives<Table>(calculated_columns(calculated_columns(table, values), values, values));
    PartTally tally{.voxels = int64_t{1}, .first_voxel = position_in(box, box.min), .index_sum = Vec3{}, .box = box};
    tally.add(PartTally::of_box(box, box));
    tally.add_run(box.min, 1, int64_t{0});
    gives<bool>(comes_first(tally, tally));
    gives<Table>(table_of_parts(size_t{1}, lattice, [](size_t) { return PartTally(); }));
}

/// Makes a sparse vector volume in millimetres, whose name is "gust". One leaf has the vector (2, 2, 1), and all else
/// 0.
void declare_spot(Operator& op) {
    op.help("Make a gust in still air.");
    auto result = op.output<Volume>("volume", "the velocity");
    op.run([=](Context& context) {
        const auto component = [](double value) {
            Lattice lattice;
            lattice.bounds = Box::of_size(Index3::all(32));
            return Volume::leaf_recipe(lattice, Kind::scalar, SampleType::float32, [value](const Box& box) {
                SparseBlock block(box, SampleType::float32, 0);
                if (block.cells().contains(Index3::all(1))) block.fill_leaf(Index3::all(1), value);
                return block;
            });
        };
        const Volume gust = Volume::of_components({component(2), component(2), component(1)});
        context.set(result, gust.with_unit(LengthUnit::mm).described({.name = "gust"}));
    });
}

/// A pile is a folder whose file "samples" holds 12 by 8 by 8 floats.
VolumeFormat pile_format() {
    static const FolderKind kind{
        .name = "pile", .marks = {"samples"}, .owns = [](const Path&, const Path& name) { return name == "samples"; }};
    VolumeFormat format;
    format.folder = &kind;
    format.write = [](const Volume& volume, const Path& path, const VolumeWriteOptions&, Context&) {
        const OutputFolder folder(path, kind);
        folder.write_shares(1, nullptr, [&](size_t) {
            const Block block = volume.read(volume.bounds()).dense();
            folder.write("samples", as_text(block.bytes()));
        });
    };
    format.read = [](const Path& path, const VolumeReadOptions&, Context& context) {
        context.depends_on(path);
        Block block(Box::of_size({12, 8, 8}), SampleType::float32);
        if (!InputFolder(path).read("samples", [&](const File& file) { file.read_at(0, block.writable_bytes()); }))
            throw Error("{}: this is no pile", path.string());
        return Volume::resident(block, Kind::scalar);
    };
    return format;
}

} // namespace release_2
