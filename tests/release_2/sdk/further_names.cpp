// Includes each header of SDK 1.1 by its path, and uses the new names that <voxflow/voxflow.hpp> does not bring in.
// As in names.cpp, the functions named use_... are linked and never called.
#include "../../release_1/sdk/gives.hpp"
#include "operators.hpp"

#include <voxflow/core/affine.hpp>
#include <voxflow/core/datum.hpp>
#include <voxflow/core/disjoint_sets.hpp>
#include <voxflow/core/distinct_names.hpp>
#include <voxflow/core/error.hpp>
#include <voxflow/core/file_errors.hpp>
#include <voxflow/core/files.hpp>
#include <voxflow/core/formula_function.hpp>
#include <voxflow/core/kind.hpp>
#include <voxflow/core/length_unit.hpp>
#include <voxflow/core/operator.hpp>
#include <voxflow/core/parameter.hpp>
#include <voxflow/core/port.hpp>
#include <voxflow/core/random.hpp>
#include <voxflow/core/same_type.hpp>
#include <voxflow/core/sample_type.hpp>
#include <voxflow/core/serialise.hpp>
#include <voxflow/core/value.hpp>
#include <voxflow/core/vector.hpp>
#include <voxflow/core/version.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/geometry/column_grid.hpp>
#include <voxflow/geometry/inside_test.hpp>
#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/geometry/mesh_objects.hpp>
#include <voxflow/geometry/nearest_point.hpp>
#include <voxflow/geometry/partition.hpp>
#include <voxflow/geometry/predicates.hpp>
#include <voxflow/geometry/topology.hpp>
#include <voxflow/geometry/triangle_tree.hpp>
#include <voxflow/geometry/triangles.hpp>
#include <voxflow/geometry/triangulation.hpp>
#include <voxflow/graph/arguments.hpp>
#include <voxflow/graph/pipeline_parameter.hpp>
#include <voxflow/loader/file_describer.hpp>
#include <voxflow/loader/picture_maker.hpp>
#include <voxflow/loader/plugin.hpp>
#include <voxflow/mesh/attributes.hpp>
#include <voxflow/mesh/chunks.hpp>
#include <voxflow/mesh/description.hpp>
#include <voxflow/mesh/mesh.hpp>
#include <voxflow/mesh/mesh_data.hpp>
#include <voxflow/mesh/mesh_format.hpp>
#include <voxflow/mesh/scene_groups.hpp>
#include <voxflow/runtime/context.hpp>
#include <voxflow/runtime/file_choices.hpp>
#include <voxflow/runtime/history.hpp>
#include <voxflow/runtime/runner.hpp>
#include <voxflow/storage/base64.hpp>
#include <voxflow/storage/chunked_volume.hpp>
#include <voxflow/storage/decoded_content.hpp>
#include <voxflow/storage/decoders.hpp>
#include <voxflow/storage/dense_samples.hpp>
#include <voxflow/storage/field.hpp>
#include <voxflow/storage/input_folder.hpp>
#include <voxflow/storage/list_field.hpp>
#include <voxflow/storage/many_files.hpp>
#include <voxflow/storage/output_folder.hpp>
#include <voxflow/storage/sample_rows.hpp>
#include <voxflow/storage/several_readers.hpp>
#include <voxflow/storage/shared_output.hpp>
#include <voxflow/storage/store.hpp>
#include <voxflow/storage/stretches.hpp>
#include <voxflow/table/chart.hpp>
#include <voxflow/table/column_units.hpp>
#include <voxflow/table/csv.hpp>
#include <voxflow/table/expressions.hpp>
#include <voxflow/table/markup.hpp>
#include <voxflow/table/parts.hpp>
#include <voxflow/table/table.hpp>
#include <voxflow/table/table_format.hpp>
#include <voxflow/vdb/tree_blocks.hpp>
#include <voxflow/vdb/tree_volumes.hpp>
#include <voxflow/vdb/vdb.hpp>
#include <voxflow/volume/bit_row.hpp>
#include <voxflow/volume/block.hpp>
#include <voxflow/volume/box.hpp>
#include <voxflow/volume/brick_plan.hpp>
#include <voxflow/volume/brick_totals.hpp>
#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/description.hpp>
#include <voxflow/volume/formula.hpp>
#include <voxflow/volume/labels.hpp>
#include <voxflow/volume/lattice.hpp>
#include <voxflow/volume/leaves.hpp>
#include <voxflow/volume/level_set.hpp>
#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/perlin.hpp>
#include <voxflow/volume/resample.hpp>
#include <voxflow/volume/sparse_block.hpp>
#include <voxflow/volume/unused_options.hpp>
#include <voxflow/volume/vectors.hpp>
#include <voxflow/volume/volume.hpp>
#include <voxflow/volume/volume_format.hpp>

using namespace voxflow;

namespace release_2 {

using release_1::gives;
using std::int64_t;
using std::size_t;
using std::string;
using std::uint64_t;
using Path = std::filesystem::path;
using Texts = std::vector<string>;

void use_history(const Context& context) {
    const RunHistory history = context.history();
    gives<string>(history.pipeline + history.help + history.version);
    gives<Datum::Object>(history.figures);
    for (const PipelineParameter& parameter : history.parameters) {
        gives<string>(parameter.name + parameter.help);
        gives<Datum>(parameter.value);
        gives<bool>(parameter.is_given);
    }
    for (const RunHistory::Step& step : history.steps) {
        gives<string>(step.name + step.op);
        for (const Datum::Object* object : {&step.links, &step.arguments, &step.facts}) gives<Datum::Object>(*object);
        for (const auto* paths : {&step.named_inputs, &step.other_inputs}) gives<std::vector<Path>>(*paths);
        gives<Texts>(step.warnings);
    }
}

void use_labels_and_bands(const Volume& volume) {
    gives<Volume>(as_labels(volume));
    gives<int64_t>(label_from(1.0F) + label_from(uint64_t{1}));
    gives<bool>(lacks_band(volume));
    gives<Volume>(with_band(volume));
}

void use_geometry(const Mesh& mesh, const Attribute& attribute, const std::array<Vec3, 3>& corners) {
    gives<Vec3>(nearest_on_triangle(corners, Vec3{}));
    gives<Vec3>(weights_on_triangle(corners, Vec3{}));
    gives<Domain>(element_domain(mesh));
    for (const Partition& one : {partition_by_value(attribute), partition_by_part(mesh.whole()),
                                 partition_by_group(mesh), partition_by_material(mesh), partition_by_object(mesh)}) {
        gives<Texts>(one.names);
        gives<std::vector<std::uint32_t>>(one.object_of);
    }
    DistinctNames names, file_names(true);
    gives<string>(names.take("a") + names.take_numbered("a") + names.take_numbered("a", size_t{2}));
    gives<bool>(file_names.is_new("a"));
}

void use_lists(const BrickPlan& plan, const Brick& piece, std::span<const float> items) {
    const ListPieces pieces(plan);
    gives<BrickPlan>(pieces.plan());
    const ListField<float> field(pieces);
    List<float> list(items.size());
    list[0] = *list.data();
    list.shorten(list.size());
    for (const List<float>& one : {List<float>(), List<float>(items), List<float>(items.size(), 0.5F)})
        field.put(piece, one);
    const List<float> fixed = field.read(piece.index);
    gives<bool>(fixed.empty() || fixed.begin() == fixed.end() || fixed[0] == *fixed.data());
    gives<List<float>>(field.read(piece.index, size_t{0}, items.size()));
    field.clear();
}

void use_decoders(const File& file, uint64_t offset, std::span<std::byte> bytes) {
    using enum Encoding;
    for (const Encoding encoding : {raw, gzip, zlib, deflate, bzip2, hex, text}) {
        gives<std::string_view>(name_of(encoding));
        gives<bool>(is_text(encoding));
    }
    const Decoder decode = decoder_of(file, offset, gzip);
    gives<size_t>(decode(bytes));
    gives<uint64_t>(decoded_size(decoder_of(file, offset, text, SampleType::float32)));
    const CheckedDecoder::Size size{.wanted = offset, .promised = offset, .exact = true};
    gives<std::span<const std::byte>>(CheckedDecoder(file, offset, gzip, SampleType::uint8, size).next());
    DecodedContent(File::scratch(), offset, gzip, SampleType::uint8, size).read_at(offset, bytes);
    gives<std::vector<unsigned char>>(from_base64(to_base64("bytes")));
}

void use_rows(const Lattice& lattice, SampleType type, uint64_t offset, std::span<std::byte> bytes) {
    const ReadAt source = [](uint64_t, std::span<std::byte>) {};
    const SampleStride stride{.samples = size_t{3}, .wanted = size_t{1}, .run = size_t{1}};
    const Box& box = lattice.bounds;
    gives<RecipeOptions>(options_for_rows(box));
    gives<uint64_t>(offset_of(box.min, box, type, stride));
    gives<Block>(read_box(source, box, type, stride, box));
    gives<Volume>(read_rows(lattice, type, source, offset, std::endian::big));
    gives<Volume>(read_rows(lattice, type, source, offset, std::endian::big, stride));
    gives<Volume>(read_stretches(lattice, type, std::vector<Stretch>()));
    gives<Volume>(read_stretches(lattice, type, std::vector<Stretch>(), offset, stride));
    swap_bytes(bytes, type);
}

void use_files(const Path& path, const VolumeReadOptions& options, Context& context) {
    gives<bool>(names_many_files(path) && in_natural_order("a2", "a10"));
    gives<Texts>(files_named_by(path));
    gives<int>(naming_file(path, [] { return 1; }));
    gives<size_t>(chosen_index(path, numbered_choices("grid", 2.0), "grid", options.grid, size_t{0}, context));
    gives<uint64_t>(chosen_frame(path, uint64_t{2}, options, context));
}

void use_grids(const Volume& volume, const Box& box, openvdb::MetaMap& metadata) {
    gives<std::shared_ptr<const openvdb::Vec3SGrid>>(volume.grid<openvdb::Vec3SGrid>());
    gives<std::shared_ptr<const openvdb::Vec3DGrid>>(volume.grid<openvdb::Vec3DGrid>());
    gives<std::shared_ptr<openvdb::Vec3IGrid>>(volume.grid<openvdb::Vec3IGrid>(box));
    const std::vector<MetadataEntry> entries = entries_of(metadata);
    insert_entries(metadata, entries);
    gives<bool>(is_free_metadata("name"));
}

/// This has just the members that the headers ask of a tree. Its nodes and its leaves are numbers.
template <class Value>
struct Tree {
    using Sample = Value;
    using Entry = RootEntry<Sample, int>;
    struct Node {
        bool has_child(unsigned /*slot*/) const { return false; }
        bool is_active(unsigned /*slot*/) const { return false; }
        Sample tile(unsigned /*slot*/) const { return {}; }
        Node lower(unsigned /*slot*/) const { return {}; }
        int leaf(unsigned /*slot*/, unsigned /*last_slot*/) const { return 0; }
    };

    Sample background() const { return {}; }
    const std::vector<Entry>& root_entries() const { return entries; }
    Node upper(int /*node*/) const { return {}; }
    auto leaf_loader() const {
        return [](int) -> const Sample* { return nullptr; };
    }
    auto state_loader() const {
        return [](int) -> const Word* { return nullptr; };
    }

    std::vector<Entry> entries;
};

void use_trees(const std::shared_ptr<const Tree<float>>& tree,
               const std::shared_ptr<const Tree<openvdb::Vec3s>>& vectors, const Lattice& lattice) {
    static_assert(leaf_side == 8 && lower_side == 128 && upper_side == 4096 && sizeof(LeafBits) == 64);
    static_assert(block_type_of<Tree<float>>() == SampleType::float32);
    const Box box = occupied_slots(Index3{}, [](unsigned) { return true; });
    const Tree<float>::Entry entry{.origin = box.min, .node = 1, .tile = 1, .is_active = true, .occupied = box};
    const auto go_on = [](const Box&, const auto&) { return true; };
    gives<bool>(walk_tree(*tree, entry.voxels(), go_on, go_on));
    gives<std::optional<double>>(uniform_in_tree(*tree, box));
    gives<Block>(read_tree(*tree, box));
    gives<SparseBlock>(read_tree_leaves(*tree, box));
    gives<Volume>(samples_of_tree(tree, lattice, Kind::scalar, SampleType::float32));
    gives<Volume>(states_of_tree(tree, lattice));
    gives<Volume>(vectors_of_tree(vectors, lattice));
}

void declare_nothing(Operator& op) {
    op.help("Do nothing.");
    op.run([](Context&) {});
}

} // namespace release_2

VOXFLOW_PLUGIN("additions", "1.0", operation("heal", declare_heal), operation("spot", release_2::declare_spot),
               operation("nothing", release_2::declare_nothing), file_describer("nothing"), picture_maker("nothing"),
               file_format(std::array{".pile", ".heap", "@4:PILE"}, release_2::pile_format))
