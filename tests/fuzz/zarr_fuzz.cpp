#include "fuzzing.hpp"

#include <voxflow/core/files.hpp>
#include <voxflow/volume/volume.hpp>

/// Makes a store of the input, and reads a box at each end of it. The input is an array's metadata, a zero byte, the
/// metadata of a group round it or nothing, another zero byte, and the first chunk.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    using namespace voxflow;
    std::span<const std::uint8_t> rest(bytes, size);
    const auto next_text = [&] {
        const auto text = rest.first(std::size_t(std::ranges::find(rest, 0) - rest.begin()));
        rest = rest.subspan(std::min(text.size() + 1, rest.size()));
        return text;
    };
    const auto array = next_text(), group = next_text();
    const bool is_version_3 = as_text(std::as_bytes(array)).find("node_type") != std::string_view::npos;
    const std::filesystem::path store = "input.zarr", folder = group.empty() ? store : store / "0";
    std::filesystem::remove_all(store);
    std::filesystem::create_directories(folder / "c/0/0");
    fuzz::save(folder / (is_version_3 ? "zarr.json" : ".zarray"), array);
    if (!group.empty()) fuzz::save(store / (is_version_3 ? "zarr.json" : ".zattrs"), group);
    fuzz::save(folder / (is_version_3 ? "c/0/0/0" : "0.0.0"), rest);
    try {
        const RunResult result = fuzz::runner().run_operator(
            "read_volume", {.parameters = {{"path", store.string()}}, .threads = 1, .memory = 512 << 20});
        const Volume volume = result.outputs.begin()->second.as<Volume>();
        volume.uniform_value(volume.bounds(), EdgeRule::background);
        volume.read(Box::of_size({9, 9, 9}));
        volume.read({volume.bounds().max - Index3::all(3), volume.bounds().max});
    } catch (const Error&) {
    }
    return 0;
}
