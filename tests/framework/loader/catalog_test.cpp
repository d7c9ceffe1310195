#include "support/pipelines.hpp"

#include <voxflow/loader/plugin.hpp>
#include <voxflow/mesh/mesh_format.hpp>

namespace voxflow::test {
namespace {

constexpr const char* probe = BUILD_DIR "/tests/probe/probe.so";

/// Saves a copy of the probe in which some bytes are others.
void save_patched(const std::string& path, const std::string& from, const std::string& to) {
    std::string bytes = read_file(probe);
    REQUIRE(from.size() == to.size());
    REQUIRE(bytes.find(from) != std::string::npos);
    for (std::size_t at = 0; (at = bytes.find(from, at)) != std::string::npos; at += to.size())
        bytes.replace(at, to.size(), to);
    write_file(path, bytes);
}

struct Loaded {
    std::string warnings;
    loader::Catalog plugins;

    explicit Loaded(const std::vector<std::filesystem::path>& folders)
        : plugins(folders, [this](const std::string& warning) { warnings += warning + "\n"; }) {}
};

TEST_CASE("a plugin for another version is refused with both versions") {
    const InScratchFolder here;
    const std::vector<std::array<std::string, 4>> cases{
        {"sdk " VOXFLOW_SDK_VERSION, "sdk 2.0", "SDK 2.0", VOXFLOW_SDK_VERSION},
        {"sdk " VOXFLOW_SDK_VERSION, "sdk 1.9", "SDK 1.9", VOXFLOW_SDK_VERSION},
        {"\nopenvdb 1", "\nopenvdb 7", "OpenVDB 7", VOXFLOW_OPENVDB_VERSION},
        {"\ncxx lib", "\ncxx odd", "odd", VOXFLOW_CXX_ABI}};
    for (const auto& words : cases) {
        save_patched("old.so", words[0], words[1]);
        const Loaded loaded({".", BUILD_DIR "/lib/voxflow"});
        check_words(loaded.warnings, {"old.so", words[2], words[3]});
        CHECK(loaded.plugins.find("token") == nullptr);
        CHECK(loaded.plugins.find("threshold") != nullptr);
    }
}

TEST_CASE("what is no plugin, or lacks a symbol, is named") {
    const InScratchFolder here;
    write_file("junk.so", "not a library");
    write_file("half.so", read_file(probe).substr(0, 5000));
    save_patched("needy.so", "9add_input", "9add_inpux");
    const Loaded loaded({".", BUILD_DIR "/tests/stranger", "missing"});
    CHECK(loaded.plugins.find("token") == nullptr);
    check_words(loaded.warnings, {"junk.so", "half.so", "stranger.so", "missing", "needy.so", "add_inpux"});
}

TEST_CASE("in a clash the earlier plugin keeps the bare name") {
    const InScratchFolder here;
    save_patched("twin.so", "name probe", "name other");
    const Loaded loaded({".", BUILD_DIR "/tests/probe"});
    check_words(loaded.warnings, {"twin.so", "probe.so", "probe:token"});
    CHECK(loaded.plugins.find("token")->plugin == "other");
    CHECK(loaded.plugins.find("probe:token")->plugin == "probe");
    CHECK(loaded.plugins.find("io:token") == nullptr);
}

TEST_CASE("a format is chosen by its longest suffix and its abilities") {
    const Loaded loaded({BUILD_DIR "/lib/voxflow", BUILD_DIR "/tests/probe"});
    const auto can_read = [](const void* format) { return static_cast<const MeshFormat*>(format)->can_read(); };
    const auto find = [&](const char* file, const loader::Catalog::FormatTest& test, std::string_view last_plugin) {
        return loaded.plugins.find_format(MeshFormat::kind, file, test, last_plugin);
    };
    // The probe has one format for .note, .memo and .own.off, which only writes.
    const void* of_probe = find("a.note", nullptr, "");
    REQUIRE(of_probe != nullptr);
    CHECK(find("A.MEMO", nullptr, "") == of_probe);
    CHECK(find("a.note", can_read, "") == nullptr);
    CHECK(find("a.own.off", nullptr, "probe") == of_probe);
    REQUIRE(find("a.off", nullptr, "") != nullptr);
    CHECK(find("a.own.off", can_read, "") == find("a.off", nullptr, ""));
    CHECK(std::ranges::count(loaded.plugins.suffixes(MeshFormat::kind, nullptr), ".note") == 1);
    CHECK(std::ranges::count(loaded.plugins.suffixes(MeshFormat::kind, can_read), ".note") == 0);
}

TEST_CASE("of two formats for one suffix the earlier wins, unless its plugin is to come last") {
    const InScratchFolder here;
    save_patched("twin.so", "name probe", "name other");
    const Loaded loaded({".", BUILD_DIR "/tests/probe"});
    const auto find = [&](std::string_view last_plugin) {
        return loaded.plugins.find_format(MeshFormat::kind, "a.note", nullptr, last_plugin);
    };
    CHECK(find("") == find("probe"));
    CHECK(find("") != find("other"));
    CHECK(find("other") != nullptr);
}

TEST_CASE("a run loads only the plugins that it uses") {
    const InScratchFolder here;
    write_file("g.json",
               graph("'a': {'op': 'noise', 'size': 4}, 'b': {'op': 'write_volume', 'in': 'a', 'path': 'a.nrrd'}"));
    const Outcome outcome = shell("LD_DEBUG=files voxflow run g.json 2>&1 | grep 'calling init'");
    check_words(outcome.out, {"shapes.so", "io.so"});
    CHECK(outcome.out.find("vdb") == std::string::npos);
    CHECK(outcome.out.find("flood_fill") == std::string::npos);
}

} // namespace
} // namespace voxflow::test
