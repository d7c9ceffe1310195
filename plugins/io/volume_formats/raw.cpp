#include "io/volume_formats/raw.hpp"

#include <voxflow/runtime/context.hpp>

namespace voxflow::plugins::io {

Volume read_raw(const std::filesystem::path& path, DenseLayout layout, Context& context) {
    File file = File::open(path);
    layout.frames = layout.frame + 1;
    const bool gzip = has_suffix(path, ".gz");
    if (gzip) {
        layout.encoding = Encoding::gzip;
        layout.skip = std::exchange(layout.offset, 0);
    }
    const std::uint64_t needed = layout.offset + layout.byte_count(), held = file.size();
    const Index3 size = layout.lattice.bounds.size();
    const std::string sums = fmt::format("{}: {} x {} x {} samples of {} end at byte {}, but the file holds {}",
                                         path.string(), size.x, size.y, size.z, name_of(layout.type), needed, held);
    if (!gzip && held < needed) throw Error("{}", sums);
    if (!gzip && layout.nothing_follows && held > needed) context.warn(sums + "; check size, type and offset");
    return read_dense(std::move(file), layout);
}

VolumeFormat raw_format() {
    VolumeFormat format;
    format.write = [](const Volume& volume, const std::filesystem::path& path, const VolumeWriteOptions&,
                      Context& context) {
        write_dense(volume, context.create(path), has_suffix(path, ".gz") ? Encoding::gzip : Encoding::raw);
    };
    format.check_writing = require_gz_for_compression;
    format.writes_shares = [](const std::filesystem::path& path, const VolumeWriteOptions&) {
        return !has_suffix(path, ".gz");
    };
    return format;
}

} // namespace voxflow::plugins::io
