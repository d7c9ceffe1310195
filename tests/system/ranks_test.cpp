#include "system/mpirun.hpp"

namespace voxflow::test {
namespace {

/// Runs two ranks, of which the first is in the folder a/ and the second in b/, with the words that follow `run`.
Outcome run_two_ranks(const std::string& first, const std::string& second) {
    return shell(
        fmt::format("{} -wdir $PWD/a voxflow run {} : -n 1 -wdir $PWD/b voxflow run {}", mpirun(1), first, second));
}

void write_for_both(const std::string& name, const std::string& content) {
    for (const std::string folder : {"a/", "b/"}) {
        std::filesystem::create_directory(folder);
        write_file(folder + name, content);
    }
}

std::string noise_job(const std::string& source) {
    return graph(
        fmt::format("'field': {{{}}}, 'out': {{'op': 'write_volume', 'in': 'field', 'path': 'out.nrrd'}}", source),
        "'seed': 0, 'scan': ''");
}

TEST_CASE("ranks that were asked for different things refuse, and name the difference" * doctest::skip(!has_mpi())) {
    const InScratchFolder here;
    write_for_both("g.json", noise_job("'op': 'noise', 'size': 8, 'seed': '${seed}'"));
    write_for_both("1.scan", "");
    write_file("b/2.scan", "");
    write_file("b/other.json", noise_job("'op': 'noise', 'size': 9"));
    write_for_both("outer.json", graph("'job': {'op': 'inner.json'}"));
    write_file("a/inner.json", noise_job("'op': 'noise', 'size': 8"));
    write_file("b/inner.json", noise_job("'op': 'noise', 'size': 8, 'seed': 5"));
    write_for_both("print.json", graph("'p': {'op': 'print', 'values': {'scan': '${scan}'}}", "'scan': ''"));
    // Each case has the words of both ranks, and words of the message.
    const std::vector<std::array<std::string, 3>> cases{
        {"g.json --set seed=1", "g.json --set seed=2", R"(--set seed is "1" on rank 0, but "2" on rank 1)"},
        {"g.json", "g.json --cache kept", "--cache is absent on rank 0, but given on rank 1"},
        {"g.json", "other.json", R"(the parameter "size" of node "field")"},
        {"outer.json", "outer.json", R"(the parameter "seed" of node "job.field" is 0 on rank 0, but 5 on rank 1)"},
        {"print.json --each 'scan=*.scan'", "print.json --each 'scan=*.scan'", "file 2 of --each is absent on rank 0"},
        {"g.json", "-", "standard input"},
        {"g.json", "g.json --thread 2", "rank 1: there is no option --thread"},
        {"g.json --scratch none", "g.json", "rank 0: --scratch"},
        {"g.json", "none.json", "rank 1: none.json"}};
    for (const auto& [first, second, message] : cases) {
        const Outcome outcome = run_two_ranks(first, second);
        CHECK(outcome.status == 2);
        check_words(outcome.err, {message});
        CHECK(!std::filesystem::exists("a/out.nrrd"));
    }
    CHECK(run_two_ranks("g.json --set seed=1 --set scan=x --threads 1", "g.json --set scan=x --set seed=1 -q").status ==
          0);
}

TEST_CASE("ranks with different builds of a plugin or of voxflow refuse" * doctest::skip(!has_mpi())) {
    const InScratchFolder here;
    write_for_both("g.json", graph("'a': {'op': 'echo'}"));
    REQUIRE(shell("cp -r " BUILD_DIR "/tests/probe b/").status == 0);
    const std::string first = fmt::format("g.json {}", with_probe), second = "g.json --plugin-path probe";
    CHECK(run_two_ranks(first, second).status == 0);
    REQUIRE(shell("echo >> b/probe/probe.so").status == 0);
    const Outcome plugins = run_two_ranks(first, second);
    CHECK(plugins.status == 2);
    check_words(plugins.err, {"the plugin \"probe\" is version 0.1 (build "});

    REQUIRE(shell("mkdir lib; cp -L " BUILD_DIR "/lib/libvoxflow.so.1 lib/; echo >> lib/libvoxflow.so.1;"
                  "ln -s " BUILD_DIR "/lib/libvoxflow_mpi.so lib/")
                .status == 0);
    const Outcome versions =
        shell(mpirun(1) + " voxflow run a/g.json : -n 1 env LD_LIBRARY_PATH=$PWD/lib voxflow run a/g.json");
    CHECK(versions.status == 2);
    check_words(versions.err, {"different versions", "rank 1 has voxflow"});
}

TEST_CASE("ranks may have copies of an input, but not different files" * doctest::skip(!has_mpi())) {
    const InScratchFolder here;
    write_for_both("g.json", noise_job("'op': 'read_volume', 'path': 'scan.nhdr'"));
    write_for_both("scan.nhdr", "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 100 100 100\nencoding: raw\n"
                                "data file: scan.raw\n");
    std::string samples(1'000'000, 'x');
    write_for_both("scan.raw", samples);
    CHECK(run_two_ranks("g.json", "g.json").status == 0);
    CHECK(read_file("a/out.nrrd").ends_with(samples));
    std::filesystem::remove("a/out.nrrd");

    const auto check_refusal = [](std::string_view message) {
        const Outcome outcome = run_two_ranks("g.json", "g.json");
        CHECK(outcome.status == 1);
        check_words(outcome.err, {message});
        CHECK(!std::filesystem::exists("a/out.nrrd"));
    };
    samples[777'777] = 'y';
    write_file("b/scan.raw", samples);
    std::filesystem::last_write_time("b/scan.raw", std::filesystem::last_write_time("a/scan.raw"));
    check_refusal("scan.raw is a file with the checksum");
    write_file("b/scan.raw", samples + "z");
    check_refusal("scan.raw is a file of 1000000 bytes on rank 0, but a file of 1000001 bytes on rank 1");
    std::filesystem::remove("b/scan.nhdr");
    check_refusal("but absent on rank 1");
}

TEST_CASE("the processes of a launcher that cannot be joined stop, unless each has a job of its own") {
    const InScratchFolder here;
    write_file("g.json", graph("'p': {'op': 'print', 'values': {'a': 1}}"));
    for (const std::string several : {"PMI_SIZE=2 PMI_RANK=0", "PMI_RANK=1", "SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0"}) {
        const Outcome outcome = shell(several + " voxflow run g.json");
        CHECK(outcome.status == 2);
        CHECK(outcome.out == "");
        check_words(outcome.err, {several.substr(0, several.find(' ')), "mpirun", "--alone"});
        CHECK(shell(several + " voxflow run g.json --alone").out == "a: 1\n");
        CHECK(shell(several + " VOXFLOW_ALONE=1 voxflow run g.json").out == "a: 1\n");
        CHECK(shell(several + " voxflow check g.json").status == 0);
    }
    for (const std::string single :
         {"PMI_SIZE=1 PMI_RANK=0", "SLURM_NTASKS=8 SLURM_PROCID=0", "SLURM_STEP_NUM_TASKS=8 SLURM_PTY_PORT=1",
          "SLURM_STEP_NUM_TASKS=2 OMPI_COMM_WORLD_SIZE=1"})
        CHECK(shell(single + " voxflow run g.json").out == "a: 1\n");
    if (has_mpi()) CHECK(shell(mpirun(2) + " voxflow run g.json --alone").out == "a: 1\na: 1\n");
}

Outcome write_alphabet(const std::string& trouble) {
    write_file("g.json", graph(fmt::format("'w': {{'op': 'alphabet', 'path': 'a.txt', 'trouble': '{}'}}", trouble)));
    return shell(fmt::format("{} voxflow run g.json -q {}", mpirun(3), with_probe));
}

TEST_CASE("a rank that cannot open a shared output costs a warning" * doctest::skip(!has_mpi())) {
    const InScratchFolder here;
    CHECK(write_alphabet("none").err == "");
    CHECK(read_file("a.txt") == "abcdefghijklmnopqrstuvwxyz");
    std::filesystem::remove("a.txt");
    check_words(write_alphabet("no descriptors").err, {"warning", "a.txt: rank 1 cannot open it"});
    CHECK(read_file("a.txt") == "abcdefghijklmnopqrstuvwxyz");
    CHECK(listing() == "a.txt g.json");
}

TEST_CASE("a rank that fails, is killed or strays ends the others, and leaves no file" * doctest::skip(!has_mpi())) {
    const InScratchFolder here;
    for (const std::string trouble : {"error on the first", "error on the second", "error within"}) {
        const Outcome outcome = write_alphabet(trouble);
        CHECK(outcome.status == 1);
        check_words(outcome.err, {"some trouble"});
    }
    CHECK(write_alphabet("killed").status != 0);
    CHECK(listing() == "g.json");

    write_file("g.json", graph("'s': {'op': 'stray'}"));
    const Outcome outcome = shell(fmt::format("{} voxflow run g.json {}", mpirun(2), with_probe));
    CHECK(outcome.status == 1);
    check_words(outcome.err, {"node \"s\"", "different paths"});
}

TEST_CASE("ranks share an output by its hidden name, which the next run removes after a kill" *
          doctest::skip(!has_mpi())) {
    const InScratchFolder here;
    CHECK(write_alphabet("named and killed").status != 0);
    check_words(listing(), {".voxflow-"});
    CHECK(write_alphabet("named").err == "");
    CHECK(read_file("a.txt") == "abcdefghijklmnopqrstuvwxyz");
    CHECK(listing() == "a.txt g.json");
}

TEST_CASE("a store lets go of its inputs on each rank" * doctest::skip(!has_mpi())) {
    const InScratchFolder here;
    write_file("g.json", graph(R"('input': {'op': 'token'}, 'kept': {'op': 'keep', 'in': 'input'},
        'later': {'op': 'token'}, 'say': {'op': 'print', 'values': {'alive': {'$expr': 'later.alive'}}},
        'out': {'op': 'write_volume', 'in': 'kept', 'path': 'a.raw'})"));
    CHECK(shell(fmt::format("{} voxflow run g.json {}", mpirun(3), with_probe)).out == "alive: 0\n");
    std::string numbers;
    for (char number = 0; number < 20; ++number) numbers += number;
    CHECK(read_file("a.raw") == numbers);
}

} // namespace
} // namespace voxflow::test
