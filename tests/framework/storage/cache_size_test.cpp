#include "storage/cache_size.hpp"

#include "support/support.hpp"

#include <fmt/core.h>

namespace fs = std::filesystem;

namespace voxflow::test {
namespace {

constexpr std::int64_t entry_bytes = 100;

std::string entry_name(int number) { return fmt::format("{}{}", number, storage::cache_entry_suffix); }

/// Writes an entry that was used the later, the higher its number is.
void write_entry(int number) {
    write_file(entry_name(number), std::string(entry_bytes, 'x'));
    fs::last_write_time(entry_name(number), fs::file_time_type() + std::chrono::seconds(number));
}

void add_entry(int number, std::int64_t max_bytes) {
    write_entry(number);
    storage::count_cache_entry(".", entry_bytes, max_bytes);
}

std::int64_t bytes_in_folder() {
    std::int64_t bytes = 0;
    for (const auto& entry : fs::directory_iterator(".")) bytes += std::int64_t(entry.file_size());
    return bytes;
}

TEST_CASE("a cache of few or many entries stays within its size, and keeps the latest") {
    for (const int room : {1, 10, 64, 100}) {
        const InScratchFolder here;
        for (int number = 0; number < 3 * room; ++number) {
            add_entry(number, room * entry_bytes);
            REQUIRE(bytes_in_folder() <= room * entry_bytes);
        }
        for (int age = 0; age <= room * 7 / 8; ++age) CHECK(fs::exists(entry_name(3 * room - 1 - age)));
    }
}

TEST_CASE("a large cache is not listed for each entry, but is in the end, and at once if its tally is damaged") {
    for (const bool damaged : {false, true}) {
        const InScratchFolder here;
        constexpr std::int64_t max_bytes = 1 << 20;
        for (int number = 1; number < 200; ++number) write_entry(number);
        add_entry(200, max_bytes);
        // Only a listing can find an entry that was not counted.
        write_entry(0);
        fs::resize_file(entry_name(0), max_bytes);
        fs::last_write_time(entry_name(0), fs::file_time_type());
        if (damaged) write_file("voxflow.tally", std::string(48, '\1'));
        int added = 0;
        while (fs::exists(entry_name(0)) && added < 1000) add_entry(201 + added++, max_bytes);
        CHECK(added == (damaged ? 1 : 201));
    }
}

} // namespace
} // namespace voxflow::test
