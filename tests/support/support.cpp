#include "support/support.hpp"

#include <fmt/format.h>
#include <hwy/highway.h>

#include <fstream>
#include <set>
#include <sstream>

namespace fs = std::filesystem;

namespace voxflow::test {

InScratchFolder::InScratchFolder() : before_(fs::current_path()) {
    std::string name = fs::temp_directory_path() / "voxflow-test-XXXXXX";
    REQUIRE(mkdtemp(name.data()) != nullptr);
    folder_ = name;
    fs::current_path(folder_);
}

InScratchFolder::~InScratchFolder() {
    std::error_code ignored;
    fs::current_path(before_, ignored);
    fs::remove_all(folder_, ignored);
}

std::string read_file(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    REQUIRE_MESSAGE(file.is_open(), path.string());
    return (std::ostringstream() << file.rdbuf()).str();
}

void write_file(const fs::path& path, std::string_view content) {
    if (path.has_parent_path()) fs::create_directories(path.parent_path());
    fs::remove(path); // ext4 would flush a file that is truncated and written again.
    std::ofstream(path, std::ios::binary) << content;
}

std::string listing() {
    std::set<std::string> names;
    for (const auto& entry : fs::directory_iterator(".")) names.insert(entry.path().filename());
    std::string text;
    for (const std::string& name : names) text += (text.empty() ? "" : " ") + name;
    return text;
}

void check_words(const std::string& text, std::initializer_list<std::string_view> words) {
    for (const std::string_view word : words)
        CHECK_MESSAGE(text.find(word) != std::string::npos, fmt::format("no `{}` in: {}", word, text.substr(0, 2000)));
}

std::string error_of(const std::function<void()>& work) {
    try {
        work();
        return "";
    } catch (const std::exception& error) {
        return error.what();
    }
}

void on_each_simd_path(const std::function<void()>& test) {
    std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
    // Only some kernels are built for AVX-512. The others then take their path for any processor.
    if ((hwy::SupportedTargets() & HWY_AVX3) != 0) targets.push_back(HWY_AVX3);
    for (const std::int64_t target : targets) {
        INFO(std::string(hwy::TargetName(target)));
        hwy::SetSupportedTargetsForTest(target);
        test();
    }
    hwy::SetSupportedTargetsForTest(0);
}

Box random_box(Random& random, Index3 largest) {
    return Box::of_size({between(random, 1, largest.x), between(random, 1, largest.y), between(random, 1, largest.z)},
                        {between(random, -70, 9), between(random, -9, 9), between(random, -9, 9)});
}

Block block_of(const Box& box, SampleType type, const std::function<double(Index3)>& value) {
    Block block(box, type);
    for_each_voxel(box, [&](Index3 voxel) { block.fill({voxel, voxel}, value(voxel)); });
    return block;
}

Block random_mask(Random& random, const Box& box, double density) {
    Block mask = block_of(box, SampleType::bit, [&](Index3) { return random.uniform() < density; });
    for (int left = between(random, 0, 5); left > 0; --left) mask.fill(random_box(random, box.size() * 2), left % 2);
    return mask;
}

bool same_samples(const Block& a, const Block& b) {
    return a.box() == b.box() && a.type() == b.type() && std::ranges::equal(a.dense().bytes(), b.dense().bytes());
}

Volume volume_of(const Block& block, Index3 brick_shape, bool sparse, const Affine& map) {
    RecipeOptions options{brick_shape};
    if (sparse)
        options.uniform = [block](const Box& box) {
            const double first = block.at(box.min);
            return same_samples(block.reframed(box), Block::filled(box, block.type(), first)) ? std::optional(first)
                                                                                              : std::nullopt;
        };
    return Volume::recipe(
        {block.box(), map}, block.type() == SampleType::bit ? Kind::mask : Kind::scalar, block.type(),
        [block](const Box& box) { return block.reframed(box); }, options);
}

Block random_patches(Random& random, const Box& box, SampleType type) {
    Block block = Block::filled(box, type, 0).dense();
    for (int patch = 0; patch < 4; ++patch) {
        const Index3 first{between(random, box.min.x, box.max.x), between(random, box.min.y, box.max.y),
                           between(random, box.min.z, box.max.z)};
        const Box region = Box::of_size(Index3::all(between(random, 1, patch == 0 ? 30 : 9)), first);
        block.paste(block_of(region, type, [&](Index3) { return patch == 0 ? 7 : between(random, 0, 3); }));
    }
    return block;
}

Volume leaves_of(const Block& block, Index3 brick_shape, const Affine& map) {
    const auto leaves = std::make_shared<const SparseBlock>(SparseBlock(block).in_leaves());
    return Volume::leaf_recipe({block.box(), map}, block.type() == SampleType::bit ? Kind::mask : Kind::scalar,
                               block.type(), [leaves](const Box& box) { return leaves->reframed(box); },
                               {brick_shape, 0, [leaves](const Box& box) { return leaves->uniform(box); }});
}

Volume boxes_in(const Box& bounds, const std::vector<Box>& boxes) {
    const auto make = [boxes](const Box& box) {
        Block block(box, SampleType::bit);
        for (const Box& one : boxes) block.fill(one, 1);
        return block;
    };
    const auto uniform = [boxes](const Box& box) -> std::optional<double> {
        if (std::ranges::any_of(boxes, [&](const Box& one) { return one.contains(box); })) return 1;
        if (std::ranges::all_of(boxes, [&](const Box& one) { return (one & box).empty(); })) return 0;
        return std::nullopt;
    };
    return Volume::recipe({bounds}, Kind::mask, SampleType::bit, make, {{64, 64, 64}, 0, uniform});
}

bool pairs_up(const MeshData& mesh) {
    std::vector<std::pair<VertexIndex, VertexIndex>> there, back;
    for (std::size_t index = 0; index < mesh.face_count(); ++index) {
        const auto face = mesh.face(index);
        for (std::size_t corner = 0; corner < face.size(); ++corner) {
            there.emplace_back(face[corner], face[(corner + 1) % face.size()]);
            back.emplace_back(there.back().second, there.back().first);
            if (there.back() == back.back()) return false;
        }
    }
    std::ranges::sort(there);
    std::ranges::sort(back);
    return there == back && std::ranges::adjacent_find(there) == there.end();
}

double volume_in(const MeshData& mesh) {
    double sum = 0;
    for (std::size_t index = 0; index < mesh.face_count(); ++index) {
        const auto at = [&](std::size_t corner) {
            return mesh.points[mesh.face(index)[corner]] - mesh.points[mesh.corners[0]];
        };
        for (std::size_t corner = 2; corner < mesh.face(index).size(); ++corner)
            sum += dot(at(0), cross(at(corner - 1), at(corner)));
    }
    return sum / 6;
}

} // namespace voxflow::test
