#include "images/numbered_slices.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/storage/dense_samples.hpp>

#include <set>

namespace fs = std::filesystem;

namespace voxflow::plugins::images {
namespace {

/// Holds what stands before and after the number in the name of a slice.
struct NamePattern {
    std::string before, after;

    explicit NamePattern(const std::string& name)
        : before(name.substr(0, name.find("{}"))), after(name.substr(before.size() + 2)) {}

    bool fits(std::string_view name) const {
        if (name.size() <= before.size() + after.size() || !name.starts_with(before) || !has_suffix(name, after))
            return false;
        const std::string_view number = name.substr(before.size(), name.size() - before.size() - after.size());
        return number.find_first_not_of("0123456789") == std::string_view::npos;
    }
};

void refuse_stale_slices(const fs::path& path, const NamePattern& pattern, const std::vector<std::string>& names) {
    std::set<std::string> stale;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(path.has_parent_path() ? path.parent_path() : ".", ignored))
        if (const std::string name = entry.path().filename();
            pattern.fits(name) && !std::ranges::binary_search(names, name))
            stale.insert(name);
    if (!stale.empty())
        throw Error(
            "{}: {}{} of an earlier stack would stay among these {} slices; remove the earlier slices, or write "
            "to another folder",
            path.string(), *stale.begin(), stale.size() > 1 ? fmt::format(" and {} more", stale.size() - 1) : "",
            names.size());
}

} // namespace

bool is_numbered(const fs::path& path) { return path.filename().native().find("{}") != std::string::npos; }

void write_numbered_slices(const Volume& volume, const fs::path& path, Context& context,
                           const std::function<void(const Volume&, File&)>& write) {
    const Box bounds = volume.bounds();
    if (bounds.empty()) throw Error("{}: the volume has no voxels, and so no slices; VDB can hold it", path.string());
    const std::int64_t slice_bytes = bounds.count() / bounds.size().z * std::int64_t(size_of(volume.type()));
    require_memory(3 * double(slice_bytes), "writing one slice");
    const NamePattern pattern(path.filename());
    const std::size_t width = std::to_string(bounds.size().z - 1).size();
    std::vector<std::string> names;
    for (int slice = 0; slice < bounds.size().z; ++slice)
        names.push_back(fmt::format("{}{:0{}}{}", pattern.before, slice, width, pattern.after));
    refuse_stale_slices(path, pattern, names);

    std::vector<File*> files;
    for (const std::string& name : names) {
        check_cancelled();
        files.push_back(&context.create(path.parent_path() / name));
    }
    const auto write_slice = [&](const Block& samples) {
        const Lattice& lattice = volume.lattice();
        const Volume slice = Volume::resident(samples.converted(volume.type()), volume.kind());
        write(slice.placed(lattice.map, lattice.space).with_unit(volume.unit()),
              *files[std::size_t(samples.box().min.z - bounds.min.z)]);
        return true;
    };
    encode_slabs(volume, path.string(), write_slice, [](bool) {}, {.slab_bytes = slice_bytes});
}

} // namespace voxflow::plugins::images
