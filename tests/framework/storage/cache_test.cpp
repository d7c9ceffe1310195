#include "support/pipelines.hpp"

namespace fs = std::filesystem;

namespace voxflow::test {
namespace {

/// This pipeline has a cached mask, labels, a table and meshes of both sorts.
void save_job() {
    write_file("g.json", graph(R"('scan': {'op': 'read_volume', 'path': 'scan.nhdr'},
        'solid': {'op': 'threshold', 'in': 'scan', 'min': '${level}'}, 'fill': {'op': 'fill_holes', 'in': 'solid'},
        'parts': {'op': 'components', 'in': 'fill.holes'}, 'skin': {'op': 'marching_cubes', 'in': 'parts', 'level': 0.5},
        'cut': {'op': 'slice', 'in': 'skin', 'origin': '${cut}'},
        'table': {'op': 'write_table', 'in': 'parts.table', 'path': 'a.csv'},
        'labels': {'op': 'write_volume', 'in': 'parts', 'path': 'a.nrrd'},
        'whole': {'op': 'write_mesh', 'in': 'skin', 'path': 'a.ply'}, 'half': {'op': 'write_mesh', 'in': 'cut', 'path': 'a.obj'},
        'say': {'op': 'print', 'values': {'count': {'$expr': 'parts.count'}}})",
                               "'level': -0.3, 'cut': 20.2"));
}

void save_scan(int seed) {
    run(graph(fmt::format("'a': {{'op': 'noise', 'size': [70, 50, 40], 'period': 5, 'seed': {}}},"
                          "'b': {{'op': 'write_volume', 'in': 'a', 'path': 'scan.nhdr'}}",
                          seed)));
}

/// Returns all that a run says and writes.
std::string outcome_of(const std::string& options) {
    const Outcome outcome = shell("voxflow run g.json --quiet --report r.json " + options);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return outcome.out + outcome.err + read_file("a.csv") + read_file("a.nrrd") + read_file("a.ply") +
           read_file("a.obj");
}

std::string cached_nodes() {
    std::string names;
    const Datum report = json_in("r.json");
    for (const Member& node : report.find("nodes")->get<Datum::Object>())
        if (node.value.find("status")->text() == "cached") names += node.name + " ";
    return names;
}

std::vector<fs::path> entries() { return {fs::directory_iterator("cache"), {}}; }

TEST_CASE("the cache changes no byte, and a change reruns only what follows it") {
    const InScratchFolder here;
    save_job();
    save_scan(1);
    const std::string plain = outcome_of("");
    CHECK((outcome_of("--cache cache") == plain));
    CHECK(cached_nodes() == "");
    CHECK((outcome_of("--cache cache --threads 1") == plain));
    CHECK(cached_nodes() == "fill parts skin cut ");
    const std::string moved = outcome_of("--set cut=9");
    CHECK((outcome_of("--cache cache --set cut=9") == moved));
    CHECK(cached_nodes() == "fill parts skin ");
    outcome_of("--cache cache --set level=-0.31");
    CHECK(cached_nodes() == "");
}

TEST_CASE("the cache notices a data file that has changed but kept its size and time") {
    const InScratchFolder here;
    save_job();
    save_scan(1);
    const std::string first = outcome_of("--cache cache");
    const auto time = fs::last_write_time("scan.raw");
    save_scan(2);
    fs::last_write_time("scan.raw", time);
    const std::string second = outcome_of("");
    CHECK((second != first));
    CHECK((outcome_of("--cache cache") == second));
}

TEST_CASE("entries that are damaged, cut short, swapped or of another format are made again") {
    const InScratchFolder here;
    save_job();
    save_scan(1);
    const std::string plain = outcome_of("--cache cache");

    const std::vector<std::function<void(std::string&)>> harms{
        [](std::string& bytes) { bytes[bytes.size() / 2] ^= 1; }, [](std::string& bytes) { bytes.pop_back(); },
        [](std::string& bytes) { bytes.clear(); }, [](std::string& bytes) { bytes.replace(0, 15, "voxflow cache 0"); }};
    for (const auto& harm : harms) {
        for (const fs::path& entry : entries()) {
            std::string bytes = read_file(entry);
            harm(bytes);
            write_file(entry, bytes);
        }
        CHECK((outcome_of("--cache cache") == plain));
        CHECK(cached_nodes() == "");
    }
    fs::path vacant = "aside";
    for (const fs::path& entry : entries()) fs::rename(entry, std::exchange(vacant, entry));
    CHECK((outcome_of("--cache cache") == plain));
    CHECK(cached_nodes() == "");
}

TEST_CASE("runs share a cache, which stays within its size and leaves other files alone") {
    const InScratchFolder here;
    write_file("g.json", graph(R"('ball': {'op': 'sphere'}, 'facts': {'op': 'measure', 'in': 'points'},
        'points': {'op': 'sample_inside', 'in': 'ball', 'count': 15000, 'seed': '${seed}'})",
                               "'seed': 0"));
    fs::create_directory("cache");
    write_file("cache/notes.txt", "mine");
    const std::string runs = "for seed in 1 2 3 4 5 6; do voxflow run g.json -q --set seed=$seed";
    const std::string options = " --cache cache --cache-size 1M; done";
    const Outcome outcome = shell(fmt::format("{0}{1} >a & {0}{1} >b; wait; {0}; done", runs, options));
    CHECK(outcome.err == "");
    CHECK(read_file("a") == outcome.out);
    CHECK(read_file("b") == outcome.out);
    std::uintmax_t size = 0;
    for (const fs::path& entry : entries()) size += fs::file_size(entry);
    CHECK((size > 300'000 && size <= 1 << 20));
    CHECK(read_file("cache/notes.txt") == "mine");
}

TEST_CASE("a failed run resumes, and a cached node repeats its warnings") {
    const InScratchFolder here;
    write_file("g.json", graph(R"('dome': {'op': 'read_mesh', 'path': 'open.obj'},
        'mask': {'op': 'voxelize', 'in': 'dome', 'resolution': 9}, 'parts': {'op': 'components', 'in': 'mask'},
        'flood': {'op': 'flood_fill', 'in': 'parts.mask', 'seeds': [['${x}', -1, -1]]}, 'm': {'op': 'measure', 'in': 'flood'})",
                               "'x': 999"));
    write_file("open.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\n");
    CHECK(shell("voxflow run g.json --cache cache").status == 1);
    const Outcome outcome = shell("voxflow run g.json --cache cache --set x=-1 --report r.json");
    CHECK(outcome.status == 0);
    CHECK(cached_nodes() == "mask parts ");
    check_words(outcome.err, {"warning", "not closed"});
}

} // namespace
} // namespace voxflow::test
