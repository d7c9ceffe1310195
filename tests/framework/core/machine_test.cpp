#include "core/machine.hpp"
#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

core::Allowance allowance_with(const std::vector<std::pair<std::filesystem::path, std::string>>& files) {
    const InScratchFolder here;
    for (const auto& [path, content] : files) {
        std::filesystem::create_directories(path.parent_path());
        write_file(path, content);
    }
    return core::Allowance::read(".");
}

TEST_CASE("the tightest limit of a control group and of those above it counts") {
    const core::Allowance version_2 = allowance_with({{"proc/self/cgroup", "0::/job/step\n"},
                                                      {"sys/fs/cgroup/job/step/memory.max", "max\n"},
                                                      {"sys/fs/cgroup/job/step/memory.high", "3000\n"},
                                                      {"sys/fs/cgroup/job/step/cpu.max", "max 100000\n"},
                                                      {"sys/fs/cgroup/job/memory.max", "5000\n"},
                                                      {"sys/fs/cgroup/job/cpu.max", "250000 100000\n"}});
    CHECK(version_2.memory == 3000);
    CHECK(version_2.cores == 3);

    // A container sees its own group at the top of the tree, whatever its path is on the host.
    const core::Allowance version_1 =
        allowance_with({{"proc/self/cgroup", "5:cpuset:/box\n4:cpu,cpuacct:/box\n3:memory:/box\n"},
                        {"sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n"},
                        {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n"},
                        {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"}});
    CHECK(version_1.memory == 7000);
    CHECK(version_1.cores == 1);

    const core::Allowance free = allowance_with({{"proc/self/cgroup", "4:cpu:/\n"},
                                                 {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                                                 {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}});
    CHECK(!free.memory);
    CHECK(!free.cores);
}

TEST_CASE("the reported peak leaves out the process that started the run") {
    const InScratchFolder here;
    write_file("g.json", graph("'a': {'op': 'noise', 'size': 3}, 'b': {'op': 'measure', 'in': 'a'}"));
    const std::string large_parent = "python3 -c \"import os; held = b'x' * (600 << 20); "
                                     "os.execvp('voxflow', 'voxflow run g.json --report r.json'.split())\"";
    REQUIRE(shell(large_parent).status == 0);
    CHECK(json_in("r.json").find("peak_memory_bytes")->number().value() < 500 << 20);
}

} // namespace
} // namespace voxflow::test
