#include "io/volume_formats/nifti.hpp"

#include "io/codecs/compressed_files.hpp"
#include "io/codecs/gzip.hpp"
#include "io/volume_formats/file_units.hpp"
#include "io/volume_formats/nifti_header.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/runtime/file_choices.hpp>
#include <voxflow/volume/unused_options.hpp>

namespace fs = std::filesystem;

namespace voxflow::plugins::io {
namespace {

Encoding encoding_of(const fs::path& path) { return has_suffix(path, ".gz") ? Encoding::gzip : Encoding::raw; }

fs::path without_gz(fs::path path) { return has_suffix(path, ".gz") ? path.replace_extension() : path; }

/// Returns the name of the file of a pair that has this suffix. It has the letter case of the given name, and ends in
/// .gz if that does.
fs::path partner_of(const fs::path& path, std::string suffix) {
    if (has_suffix(without_gz(path), suffix)) return path;
    if (const std::string own = without_gz(path).extension(); own == ".HDR" || own == ".IMG")
        for (char& letter : suffix) letter = char(std::toupper(letter));
    fs::path partner = without_gz(path).replace_extension(suffix);
    if (has_suffix(path, ".gz")) partner += path.extension();
    return partner;
}

/// Returns the partner, or its name with or without .gz if only that exists. Often only the samples of a pair are
/// compressed.
fs::path existing_partner_of(const fs::path& path, const std::string& suffix) {
    const fs::path alike = partner_of(path, suffix);
    const fs::path other = has_suffix(alike, ".gz") ? without_gz(alike) : fs::path(alike.native() + ".gz");
    std::error_code ignored;
    return alike != path && !fs::exists(alike, ignored) && fs::exists(other, ignored) ? other : alike;
}

template <class Real>
Volume rescaled(const Volume& stored, double slope, double intercept) {
    const auto make = [=](const Box& box) {
        const Block source = stored.read(box).dense();
        Block block(box, sample_type_of<Real>());
        with_sample_type(source.type(), [&]<class T>(T) {
            const auto* first = reinterpret_cast<const T*>(source.bytes().data());
            std::transform(first, first + box.count(), reinterpret_cast<Real*>(block.writable_bytes().data()),
                           [=](T sample) { return Real(double(sample) * slope + intercept); });
        });
        return block;
    };
    return Volume::recipe(stored.lattice(), Kind::scalar, sample_type_of<Real>(), make, stored.options());
}

/// Returns the samples times the slope, plus the intercept, in a type that holds them.
Volume values_of(const Volume& stored, double slope, double intercept) {
    if (slope == 1 && intercept == 0) return stored;
    return size_of(stored.type()) <= 2 || stored.type() == SampleType::float32
               ? rescaled<float>(stored, slope, intercept)
               : rescaled<double>(stored, slope, intercept);
}

NiftiHeader header_in(const fs::path& path, VolumeReadOptions::Form form) {
    const File file = File::open(path);
    std::array<std::byte, NiftiHeader::max_bytes> bytes{};
    const std::size_t count = decoder_of(file, 0, encoding_of(path))(bytes);
    try {
        return NiftiHeader::parse(std::span(bytes).first(count), form);
    } catch (const Error& error) {
        throw Error("{}: {}", path.string(), error.what());
    }
}

fs::path header_path_of(const fs::path& path) {
    return has_suffix(without_gz(path), ".img") ? existing_partner_of(path, ".hdr") : path;
}

std::vector<FileChoices> list_nifti_frames(const fs::path& path, Context& /*context*/) {
    const NiftiHeader header = header_in(header_path_of(path), VolumeReadOptions::Form::automatic);
    return {numbered_choices("frame", double(header.layout.frames))};
}

Volume read_nifti(const fs::path& path, const VolumeReadOptions& options, Context& context) {
    const fs::path header_path = header_path_of(path);
    if (std::error_code ignored; header_path != path && !fs::exists(header_path, ignored))
        throw Error("{}: there is no {} beside it; give \"size\" and \"type\" to read raw samples", path.string(),
                    header_path.filename().string());
    NiftiHeader header = header_in(header_path, options.form);
    if (header.detached && has_suffix(without_gz(path), ".nii"))
        throw Error("{}: its header is that of a pair of .hdr and .img files, or damaged", path.string());
    const fs::path data_path = header.detached ? plain_or_compressed(existing_partner_of(path, ".img")) : header_path;
    for (const fs::path& other : {header_path, data_path})
        if (other != path) context.depends_on(other);
    for (const std::string& warning : header.warnings) context.warn(fmt::format("{}: {}", path.string(), warning));
    for (const std::string& warning : unused_options(path, options, {.frame = true, .form = true}))
        context.warn(warning);

    header.layout.choose_frame(path, options, context);
    File data = File::open(data_path);
    header.layout.encoding = has_suffix(data_path, ".gz") ? Encoding::gzip : compression_of(data);
    // The values of an sdf are lengths, and become millimetres as the lattice has.
    const double factor = options.kind == Kind::sdf ? conversion_factor(header.stored_unit, LengthUnit::mm) : 1;
    return values_of(read_dense(std::move(data), header.layout), header.slope * factor, header.intercept * factor)
        .with_unit(header.stored_unit == LengthUnit::none ? LengthUnit::none : LengthUnit::mm);
}

/// Returns the volume in a unit that NIfTI can name. Readers convert the lattice to millimetres and leave the samples,
/// so only in that unit does an sdf stay true to its lattice.
Volume in_nifti_unit(const Volume& volume) {
    if (volume.kind() == Kind::sdf) return in_one_of(volume, {LengthUnit::mm});
    return in_one_of(volume, {LengthUnit::um, LengthUnit::mm, LengthUnit::m});
}

void write_nifti(const Volume& given, const fs::path& path, const VolumeWriteOptions& /*options*/, Context& context) {
    const Volume volume = in_nifti_unit(given);
    if (volume.bounds().empty()) throw Error("{}: NIfTI cannot hold a volume without voxels; VDB can", path.string());
    const bool detached = !has_suffix(without_gz(path), ".nii");
    const std::string header = nifti_header_of(volume, detached);
    if (header.size() >= NiftiHeader::max_bytes)
        context.warn(fmt::format("{}: written as NIfTI-2, which not every program reads, since NIfTI-1 cannot hold "
                                 "the volume's size or place",
                                 path.string()));
    if (!detached) {
        write_dense(volume, context.create(path), encoding_of(path), header);
        return;
    }
    File& header_file = context.create(partner_of(path, ".hdr"));
    if (encoding_of(path) == Encoding::raw) {
        header_file.append(header);
    } else {
        GzipWriter writer(header_file, Encoding::gzip);
        writer.append(writer.compress(header));
        writer.finish();
    }
    write_dense(volume, context.create(partner_of(path, ".img")), encoding_of(path));
}

} // namespace

VolumeFormat nifti_format() {
    const auto is_one_plain_file = [](const fs::path& path, const VolumeWriteOptions&) {
        return has_suffix(path, ".nii");
    };
    return {.read = read_nifti,
            .write = write_nifti,
            .check_writing = require_gz_for_compression,
            .writes_shares = is_one_plain_file,
            .list_choices = list_nifti_frames};
}

VolumeFormat nifti_image_format() {
    VolumeFormat format = nifti_format();
    format.may_be_raw = true;
    return format;
}

} // namespace voxflow::plugins::io
