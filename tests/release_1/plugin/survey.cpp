// Uses each part of the SDK that the manual of release 1 names.
#include <voxflow/voxflow.hpp>

#include <fmt/format.h>

#include <sstream>

using namespace voxflow;

namespace {

/// A value type, which the cache can store.
struct Profile {
    static constexpr std::string_view type_name = "profile";
    std::vector<std::int64_t> voxels; ///< in each slice
    auto fields() { return std::tie(voxels); }
};

void declare_ramp(Operator& op) {
    op.help("Make a volume whose values are x + z.");
    auto size = op.param<Index3>("size", "in voxels").at_least(1).at_most(100);
    auto result = op.output<Volume>("volume", "the ramp");
    op.run([=](Context& context) {
        const auto make = [](const Box& box) {
            Block block(box, SampleType::uint8);
            for_each_voxel(box, [&](Index3 at) { block.fill({at, at}, at.x + at.z); });
            return block;
        };
        context.set(result, Volume::recipe({Box::of_size(context[size])}, Kind::scalar, SampleType::uint8, make,
                                           {.brick_shape = {4, 4, 2}}));
    });
}

void declare_rim(Operator& op) {
    op.help("Keep the voxels whose neighbour towards -x is off.");
    auto mask = op.input<Volume>("mask", "a mask").of_kind({Kind::mask});
    auto result = op.output<Volume>("mask", "its rim");
    op.run([=](Context& context) {
        const auto rim = [](const Box& box, std::span<const Block> in) {
            Block block(box, SampleType::bit);
            for_each_voxel(box, [&](Index3 at) {
                block.fill({at, at}, in[0].at(at) > in[0].at(at - Index3{1, 0, 0}));
            });
            return block;
        };
        context.set(result, map_bricks({context[mask]}, {.kind = Kind::mask, .halo = {1, EdgeRule::background}}, rim));
    });
}

void declare_profile(Operator& op) {
    op.help("Count the voxels of each slice.");
    auto mask = op.input<Volume>("mask", "any volume, as a mask");
    auto result = op.output<Profile>("profile", "the counts");
    op.fact("total", "their sum");
    op.run([=](Context& context) {
        const Volume volume = as_mask(context[mask]);
        const BrickPlan plan = plan_bricks({volume});
        const auto counts = context.store(plan.size(), [=](std::size_t index) {
            std::vector<std::int64_t> slices(std::size_t(volume.bounds().size().z));
            const Block block = read_brick({volume}, plan[index]).front();
            for_each_voxel(block.box(), [&](Index3 at) { slices[std::size_t(at.z)] += std::int64_t(block.at(at)); });
            return slices;
        });
        Profile profile{std::vector<std::int64_t>(std::size_t(volume.bounds().size().z))};
        reduce_bricks(
            plan, [&](const Brick& brick) { return *counts[brick.index]; },
            [&](const std::vector<std::int64_t>& part) {
                std::ranges::transform(part, profile.voxels, profile.voxels.begin(), std::plus());
            });
        std::int64_t total = 0;
        for_each_brick(volume, [&](const Block& block) { total += count_on(block); });
        context.fact("total", total);
        context.set(result, profile);
    });
}

void declare_tabulate(Operator& op) {
    op.help("Turn a profile into a table.");
    auto profile = op.input<Profile>("profile", "from the operator profile");
    auto name = op.param<std::optional<std::string>>("name", "of the column").one_of({"area", "count"});
    auto result = op.output<Table>("table", "a row for each slice");
    op.check([=](const Arguments& arguments) {
        if (!arguments[name]) throw Error("a name is needed");
    });
    op.run([=](Context& context) {
        context.progress(0.5);
        if (context.wants(result)) context.set(result, Table({{*context[name], context[profile].voxels}}));
        context.say(fmt::format("profile: {}", fmt::join(context[profile].voxels, " ")));
    });
}

void declare_shrink(Operator& op) {
    op.help("Halve a closed mesh, if its centre is inside it.");
    auto mesh = op.input<Mesh>("mesh", "a closed mesh");
    auto result = op.output<Mesh>("mesh", "half as large");
    op.run([=](Context& context) {
        const MeshData& old = context[mesh].whole();
        if (!InsideTest(old).contains(context[mesh].extent().center())) context.warn("the centre is outside");
        MeshBuilder builder(old);
        for (std::size_t vertex = 0; vertex < old.points.size(); ++vertex)
            builder.add_vertex(old.points[vertex] / 2, Origin::at(vertex));
        for (std::size_t face = 0; face < old.face_count(); ++face)
            builder.copy_face(face, [](VertexIndex vertex) { return vertex; });
        context.set(result, Mesh(std::move(builder).finish()));
    });
}

std::string text_of(const std::filesystem::path& path) {
    const File file = File::open(path);
    std::string text(file.size(), 0);
    file.read_at(0, std::as_writable_bytes(std::span(text)));
    return text;
}

/// A row of digits.
VolumeFormat digits() {
    return {.read =
                [](const std::filesystem::path& path, const VolumeReadOptions&, Context&) {
                    const std::string text = text_of(path);
                    Block row(Box::of_size({int(text.find('\n')), 1, 1}), SampleType::uint8);
                    for_each_voxel(row.box(), [&](Index3 at) { row.fill({at, at}, text[std::size_t(at.x)] - '0'); });
                    return Volume::resident(row, Kind::scalar);
                },
            .write = nullptr};
}

/// Points on the x axis.
MeshFormat stations() {
    return {.read = [](const std::filesystem::path& path, Context&) {
        MeshData cloud;
        std::istringstream numbers(text_of(path));
        for (double x = 0; numbers >> x;) cloud.points.push_back({x, 0, 0});
        return Mesh(std::move(cloud));
    }};
}

TableFormat row_count() {
    return {[](const Table& table, const std::filesystem::path& path, Context& context) {
        context.create(path).append(std::to_string(table.row_count()));
        context.say(fmt::format("rows: {}", table.row_count()));
    }};
}

} // namespace

VOXFLOW_PLUGIN("survey", "1.0", operation("ramp", declare_ramp), operation("rim", declare_rim),
               operation("profile", declare_profile), operation("tabulate", declare_tabulate),
               operation("shrink", declare_shrink), file_format(".digits", digits), file_format(".stations", stations),
               file_format(".rows", row_count))
