#include "support/volume_files.hpp"
#include "zarr/codecs.hpp"

namespace voxflow::test {
namespace {

/// Writes a file and the folders above it. In metadata, ' stands for ".
void put(const std::filesystem::path& path, std::string content) {
    if (content.starts_with('{')) std::ranges::replace(content, '\'', '"');
    std::filesystem::create_directories(path.parent_path());
    write_file(path, content);
}

std::string old_array(std::string_view shape, std::string_view chunks, std::string_view more = "") {
    return fmt::format("{{'zarr_format': 2, 'shape': {}, 'chunks': {}, 'dtype': '|u1', 'order': 'C', 'fill_value': 46, "
                       "'compressor': null, 'filters': null {}}}",
                       shape, chunks, more);
}

std::string new_array(std::string_view shape, std::string_view chunks, std::string_view codecs,
                      std::string_view more = "") {
    return fmt::format("{{'zarr_format': 3, 'node_type': 'array', 'shape': {}, 'data_type': 'uint8', 'fill_value': 46, "
                       "'chunk_grid': {{'name': 'regular', 'configuration': {{'chunk_shape': {}}}}}, "
                       "'chunk_key_encoding': {{'name': 'default'}}, 'codecs': [{}] {}}}",
                       shape, chunks, codecs, more);
}

TEST_CASE("chunks are read in either order and byte order, and a missing one holds the fill value") {
    const InScratchFolder here;
    put("a.zarr/.zarray", old_array("[1, 3, 3]", "[1, 2, 2]"));
    put("a.zarr/0.0.0", "abde");
    put("a.zarr/0.1.1", "i???");
    CHECK(loaded("a.zarr/").samples == "ab.de...i");
    put("a.zarr/.zarray", old_array("[1, 3, 3]", "[1, 2, 2]", ", 'order': 'F'"));
    CHECK(loaded("a.zarr").samples == "ad.be...i");
    put("b.zarr/.zarray", old_array("[1, 3]", "[1, 2]", ", 'dtype': '>u2', 'dimension_separator': '/'"));
    put("b.zarr/0/0", "abcd");
    CHECK(loaded("b.zarr").samples == std::string("badc.\0", 6));
    put("c.zarr/zarr.json",
        new_array("[2, 2, 3]", "[2, 2, 3]", "{'name': 'transpose', 'configuration': {'order': [2, 0, 1]}}, 'bytes'"));
    put("c.zarr/c/0/0/0", "adgjbehkcfil");
    CHECK(loaded("c.zarr").samples == "abcdefghijkl");
}

TEST_CASE("fill values keep their bits, and half floats become floats") {
    const InScratchFolder here;
    put("a.zarr/.zarray", old_array("[1]", "[1]", ", 'dtype': '<u8', 'fill_value': 9007199254740993"));
    CHECK(loaded("a.zarr").samples == packed<std::uint64_t>({9007199254740993}));
    put("a.zarr/.zarray", old_array("[2]", "[1]", ", 'dtype': '<f2', 'fill_value': -Infinity"));
    put("a.zarr/1", packed<std::uint16_t>({0xc100}));
    CHECK(loaded("a.zarr").samples == packed<float>({-std::numeric_limits<float>::infinity(), -2.5}));
}

TEST_CASE("a shard's chunks are found by its index, at either end, and a cut shard is refused") {
    const InScratchFolder here;
    for (const std::uint64_t start : {0, 68}) {
        const std::uint64_t none = ~std::uint64_t{0};
        std::string index = packed<std::uint64_t>({start + 2, 2, none, none, start + 4, 2, start, 2});
        index += packed<std::uint32_t>({plugins::zarr::crc32c(std::as_bytes(std::span(index)))});
        put("a.zarr/zarr.json",
            new_array(
                "[2, 6]", "[2, 4]",
                fmt::format(
                    "{{'name': 'sharding_indexed', 'configuration': {{'chunk_shape': [1, 2], 'codecs': ['bytes'], "
                    "'index_codecs': ['bytes', 'crc32c'], 'index_location': '{}'}}}}",
                    start == 0 ? "end" : "start")));
        put("a.zarr/c/0/0", start == 0 ? "ghabef" + index : index + "ghabef");
        CHECK(loaded("a.zarr").samples == "ab....efgh..");
        check_every_cut("a.zarr", "a.zarr/c/0/0");
    }
}

TEST_CASE("what cannot be read is refused with its file and its cause") {
    const InScratchFolder here;
    check_refusal("a.zarr", "No such file");
    put("a.zarr/notes", "text");
    check_refusal("a.zarr", "no Zarr store");
    const std::vector<std::pair<std::string, std::string>> cases{
        {"'compressor': {'id': 'jpeg2k'}", "the codec \"jpeg2k\""},
        {"'filters': [{'id': 'delta'}]", "\"delta\""},
        {"'dtype': '<c8'", "<c8"},
        {"'chunks': [0, 1]", "at least 1"},
        {"'chunks': [1]", "2 axes"},
        {"'fill_value': 300", "no uint8"},
        {"'shape': [1, 1e3]", "whole numbers"},
        {"'shape': [1, 99999999999]", "limit"},
        {"'chunks': [9999999, 9999999]", "memory limit"}};
    for (const auto& [field, words] : cases) {
        put("a.zarr/.zarray", old_array("[1, 2]", "[1, 2]", ", " + field));
        check_refusal("a.zarr", words);
    }
    put("a.zarr/.zarray", old_array("[1, 2]", "[1, 2]"));
    put("a.zarr/0.0", "ab");
    check_every_cut("a.zarr", "a.zarr/0.0");
    check_every_cut("a.zarr", "a.zarr/.zarray");
    check_refusal("a.zarr", "no level 1", ", 'level': 1");
    put("b.zarr/zarr.json", new_array("[2]", "[2]", "'bytes'", ", 'new_thing': {}"));
    check_refusal("b.zarr", "new_thing");
}

TEST_CASE("an OME image gives its lattice and unit, and the frame, channel and level that are chosen") {
    const InScratchFolder here;
    put("a.zarr/zarr.json", R"({'zarr_format': 3, 'node_type': 'group', 'attributes': {'ome': {'version': '0.5',
        'omero': {'channels': [{'label': 'DAPI'}, {'label': 'GFP'}]},
        'multiscales': [{'axes': [{'name': 't', 'type': 'time'}, {'name': 'c', 'type': 'channel'},
            {'name': 'y', 'type': 'space', 'unit': 'millimeter'}, {'name': 'x', 'type': 'space', 'unit': 'micrometer'}],
          'coordinateTransformations': [{'type': 'scale', 'scale': [1, 1, 1, 10]}],
          'datasets': [{'path': 'fine', 'coordinateTransformations': [{'type': 'scale', 'scale': [1, 1, 2, 3]}]},
            {'path': 'coarse', 'coordinateTransformations': [{'type': 'scale', 'scale': [1, 1, 2, 6]},
              {'type': 'translation', 'translation': [0, 0, 1, 1.5]}]}]}]}}})");
    put("a.zarr/fine/zarr.json", new_array("[2, 2, 1, 2]", "[1, 2, 1, 2]", "'bytes'"));
    put("a.zarr/fine/c/0/0/0/0", "abcd");
    put("a.zarr/fine/c/1/0/0/0", "efgh");
    put("a.zarr/coarse/zarr.json", new_array("[2, 2, 1, 1]", "[2, 2, 1, 1]", "'bytes'"));
    put("a.zarr/coarse/c/0/0/0/0", "ACEG");
    const Loaded first = loaded("a.zarr"), chosen = loaded("a.zarr", ", 'grid': 'GFP', 'frame': 1, 'level': 1");
    CHECK(first.samples + chosen.samples == "abG");
    check_words(first.warnings, {"2 frames", "2 channels"});
    CHECK(chosen.warnings == "");
    CHECK(chosen.lies_at({{{60, 0, 0}, {0, 2000, 0}, {0, 0, 1}, {15, 1000, 0}}}));
    check_words(chosen.header, {"\"um\""});
    const Loaded by_path = loaded("a.zarr/coarse/", ", 'grid': 'GFP', 'frame': 1");
    CHECK(by_path.header + by_path.samples == chosen.header + chosen.samples);
    for (const char* source : {"a.zarr", "a.zarr/fine"})
        check_words(attempt(converter(source, "a.zarr")).error, {"not replaced", "4 volumes"});
    check_refusal("a.zarr", "DAPI, GFP", ", 'grid': 'RFP'");
    check_refusal("a.zarr", "no frame 2", ", 'frame': 2");
    std::filesystem::remove_all("a.zarr/coarse");
    check_refusal("a.zarr", "no array", ", 'level': 1");
}

TEST_CASE("of a bare group the largest array is read, or the one that grid names") {
    const InScratchFolder here;
    for (const char* group : {"a.zarr/.zgroup", "a.zarr/in/.zgroup"}) put(group, "{'zarr_format': 2}");
    put("a.zarr/angles/.zarray", old_array("[9]", "[9]"));
    put("a.zarr/in/scan/.zarray", old_array("[2, 1, 1]", "[1, 1, 1]"));
    CHECK(loaded("a.zarr").samples == "..");
    CHECK(loaded("a.zarr", ", 'grid': '/angles'").samples == ".........");
    CHECK(loaded("a.zarr").warnings == "");
    put("a.zarr/other/.zarray", old_array("[1, 1, 2]", "[1, 1, 1]"));
    put("a.zarr/in/scan/.zattrs", "{'scale_factor': 0.5, 'add_offset': 3}");
    check_words(loaded("a.zarr").warnings, {"in/scan", "other", "as large", "calculate, as a * 0.5 + 3"});
    std::filesystem::copy("a.zarr", "plain", std::filesystem::copy_options::recursive);
    check_refusal("plain", "ends in .zarr");
    std::filesystem::copy("a.zarr", "b.zarr", std::filesystem::copy_options::recursive);
    check_words(run(converter("a.zarr", "b.zarr")).node("out").warnings.at(0), {"b.zarr", "3 volumes"});
}

TEST_CASE("a huge store costs what its chunks cost, with nested keys or flat ones") {
    const InScratchFolder here;
    const std::string shape = "[2, 100000, 100000, 100000]", chunks = "[1, 2, 2, 2]";
    put("a.zarr/zarr.json", new_array(shape, chunks, "'bytes'"));
    put("b.zarr/.zarray", old_array(shape, chunks));
    for (const char* chunk :
         {"a.zarr/c/1/40000/7/30000", "a.zarr/c/0/9/9/9", "b.zarr/1.40000.7.30000", "b.zarr/0.9.9.9"})
        put(chunk, "abc.....");
    for (const char* path : {"a.zarr", "b.zarr"}) {
        const runtime::Report report = run(graph(fmt::format("'in': {{'op': 'read_volume', 'path': '{}', 'frame': 1}}, "
                                                             "'on': {{'op': 'threshold', 'in': 'in', 'min': 47}},"
                                                             "'it': {{'op': 'measure', 'in': 'on'}}",
                                                             path)));
        CHECK(number(report, "it.voxels") == 3);
    }
}

TEST_CASE("the cache follows a chunk that is changed, added or removed") {
    const InScratchFolder here;
    put("a.zarr/zarr.json", new_array("[4]", "[2]", "'bytes'"));
    const auto count = [](bool is_cached) {
        const runtime::Report report =
            run_with(graph("'in': {'op': 'read_volume', 'path': 'a.zarr'}, "
                           "'on': {'op': 'threshold', 'in': 'in', 'min': 47}, "
                           "'parts': {'op': 'components', 'in': 'on'}, 'it': {'op': 'measure', 'in': 'parts.mask'}"),
                     {.cache = "cache"});
        CHECK((report.node("parts").status == runtime::NodeReport::Status::cached) == is_cached);
        return number(report, "it.voxels");
    };
    put("a.zarr/c/0", "a.");
    CHECK(count(false) == 1);
    CHECK(count(true) == 1);
    put("a.zarr/c/1", "ab");
    CHECK(count(false) == 3);
    put("a.zarr/c/1", "a.");
    CHECK(count(false) == 2);
    std::filesystem::remove("a.zarr/c/0");
    CHECK(count(false) == 1);
}

} // namespace
} // namespace voxflow::test
