#pragma once

#include "support/pipelines.hpp"

/// The tests of volume formats share these helpers. `reading` and `writing` hold further parameters of `read_volume`
/// and `write_volume`, each after a comma.
namespace voxflow::test {

/// Returns a pipeline that reads one file and writes another.
inline std::string converter(const std::string& from, const std::string& to, const std::string& reading = "",
                             const std::string& writing = "") {
    return graph(fmt::format(
        "'in': {{'op': 'read_volume', 'path': '{}' {}}}, 'out': {{'op': 'write_volume', 'in': 'in', 'path': '{}' {}}}",
        from, reading, to, writing));
}

/// This is what `read_volume` makes of a file, given as the header and the samples of a NRRD file.
struct Loaded {
    std::string header, samples, warnings = {};

    /// Returns the three space directions and the origin.
    std::array<Vec3, 4> vectors() const {
        std::array<Vec3, 4> found;
        std::size_t place = 0;
        for (Vec3& vector : found) {
            place = header.find('(', place + 1);
            REQUIRE(std::sscanf(&header.at(place), "(%lf,%lf,%lf)", &vector.x, &vector.y, &vector.z) == 3);
        }
        return found;
    }
    bool lies_at(const std::array<Vec3, 4>& expected) const {
        return std::ranges::equal(vectors(), expected, [](Vec3 a, Vec3 b) { return length(a - b) < 1e-5; });
    }
};

inline Loaded loaded(const std::string& path, const std::string& reading = "") {
    const runtime::Report report = run(converter(path, "loaded.nrrd", reading));
    const std::string content = read_file("loaded.nrrd");
    std::filesystem::remove("loaded.nrrd");
    Loaded result{content.substr(0, content.find("\n\n")), content.substr(content.find("\n\n") + 2)};
    for (const std::string& warning : report.node("in").warnings) result.warnings += warning + "\n";
    return result;
}

/// Fails unless reading the file is an error that names it and holds these words.
inline void check_refusal(const std::string& path, std::string_view words, const std::string& reading = "") {
    check_words(attempt(converter(path, "refused.raw", reading), {}, 1).error, {path, words});
}

/// Cuts the file `part` at every length that removes more than its last `spare` bytes. Fails unless reading `path` is
/// then an error that names `part`.
inline void check_every_cut(const std::string& path, const std::string& part, std::size_t spare = 0) {
    const std::string whole = read_file(part);
    REQUIRE(!loaded(path).samples.empty());
    for (std::size_t length = 0; length + spare < whole.size(); ++length) {
        INFO(fmt::format("{} of {} bytes", length, whole.size()));
        write_file(part, whole.substr(0, length));
        check_words(attempt(converter(path, "refused.raw"), {}, 1).error, {part});
    }
    write_file(part, whole);
}

/// Returns the bytes of the samples, as they are in memory.
template <class T>
std::string packed(const std::vector<T>& samples) {
    return std::string(as_text(std::as_bytes(std::span(samples))));
}

inline std::string arbitrary_bytes(std::size_t count) {
    Random random(1);
    std::string bytes(count, '\0');
    for (char& byte : bytes) byte = char(random.bits());
    return bytes;
}

/// Writes a NRRD file of arbitrary bytes, 5 x 4 x 3 samples, with these space directions and an origin.
inline void write_sample_nrrd(const std::string& path, SampleType type, std::string_view directions) {
    const std::string samples = arbitrary_bytes(60 * size_of(type));
    const std::string_view name = type == SampleType::float32   ? "float"
                                  : type == SampleType::float64 ? "double"
                                                                : name_of(type);
    write_file(path, fmt::format("NRRD0004\ntype: {}\ndimension: 3\nspace: LPS\nsizes: 5 4 3\nspace directions: {}\n"
                                 "space origin: (5,-6,7)\nendian: little\nencoding: raw\n\n{}",
                                 name, directions, samples));
}

/// Fails unless samples of every type, and their places, come back from a file of this name.
inline void check_round_trips(const std::string& path, std::string_view directions, const std::string& writing = "") {
    for (int type = int(SampleType::uint8); type <= int(SampleType::float64); ++type) {
        INFO(fmt::format("{} of {}", path, name_of(SampleType(type))));
        write_sample_nrrd("sample.nrrd", SampleType(type), directions);
        CHECK(run(converter("sample.nrrd", path, "", writing)).node("out").warnings.empty());
        const Loaded before = loaded("sample.nrrd"), after = loaded(path);
        check_words(after.header, {before.header.substr(0, before.header.find("dimension")), "sizes: 5 4 3"});
        CHECK(after.samples == before.samples);
        CHECK(after.lies_at(before.vectors()));
        CHECK(after.warnings == "");
    }
}

constexpr std::string_view mirrored_directions = "(0.3,0.4,0) (0.8,-0.6,0) (0,0,2.5)";

} // namespace voxflow::test
