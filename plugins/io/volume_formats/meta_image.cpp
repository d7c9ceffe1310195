#include "io/volume_formats/meta_image.hpp"

#include "io/codecs/text_reader.hpp"
#include "io/volume_formats/dense_file.hpp"
#include "io/volume_formats/file_units.hpp"
#include "io/volume_formats/spaces.hpp"
#include "io/volume_formats/vector_samples.hpp"

#include <voxflow/runtime/context.hpp>

namespace fs = std::filesystem;

namespace voxflow::plugins::io {
namespace {

struct MetaType {
    std::string_view name;
    SampleType type;
};

/// MetaIO's long has four bytes on every machine.
constexpr std::array<MetaType, 13> meta_types{{{"MET_UCHAR", SampleType::uint8},
                                               {"MET_CHAR", SampleType::int8},
                                               {"MET_ASCII_CHAR", SampleType::int8},
                                               {"MET_USHORT", SampleType::uint16},
                                               {"MET_SHORT", SampleType::int16},
                                               {"MET_UINT", SampleType::uint32},
                                               {"MET_INT", SampleType::int32},
                                               {"MET_ULONG", SampleType::uint32},
                                               {"MET_LONG", SampleType::int32},
                                               {"MET_ULONG_LONG", SampleType::uint64},
                                               {"MET_LONG_LONG", SampleType::int64},
                                               {"MET_FLOAT", SampleType::float32},
                                               {"MET_DOUBLE", SampleType::float64}}};

/// A MetaImage header has lines of `Key = Value`. If the samples are in the same file, they follow `ElementDataFile`.
class MetaHeader {
public:
    /// One field may go by any of these names.
    using Keys = std::initializer_list<std::string_view>;

    explicit MetaHeader(const File& file) {
        HeaderLines lines(file);
        while (const std::optional<std::string> text = lines.next()) {
            const std::string_view line = *text;
            if (line.find('\r') != std::string_view::npos)
                throw Error("not a MetaImage header, or its lines end in CR alone and need LF or CRLF");
            if (line.empty() || line.starts_with('#') || line.starts_with("//")) continue;
            const std::size_t sign = line.find_first_of("=:");
            if (sign == std::string_view::npos)
                throw Error("line {} is not \"Key = Value\", as the lines of a MetaImage header are", lines.number());
            const std::string_view key = trimmed(line.substr(0, sign)), value = trimmed(line.substr(sign + 1));
            fields_.push_back({std::string(key), std::string(value), lines.number()});
            if (!same_word(key, "ElementDataFile")) continue;
            length = lines.length();
            if (same_word(value, "LOCAL")) return;
            data_files = DataFiles::parse(spelled_out(value, fs::path(file.name()).parent_path()), lines);
            // No samples follow this header, so the fields after this one still count.
            length = 0;
        }
        if (!data_files) throw Error("the header has no ElementDataFile; is the file cut short?");
    }

    std::string_view text(Keys keys) const {
        const Field* field = find(keys);
        return field != nullptr ? field->value : std::string_view();
    }

    bool flag(Keys keys, bool otherwise) const {
        const Field* field = find(keys);
        if (field == nullptr) return otherwise;
        for (const std::string_view word : {"True", "T", "1"})
            if (same_word(field->value, word)) return true;
        for (const std::string_view word : {"False", "F", "0"})
            if (same_word(field->value, word)) return false;
        throw Error("line {}: {} must be True or False", field->line, field->key);
    }

    /// Returns the first `count` numbers, or none if there is no such field. MetaIO passes over the rest of the line.
    std::vector<double> numbers(Keys keys, std::size_t count) const {
        const Field* field = find(keys);
        if (field == nullptr) return {};
        std::vector<double> found;
        for (const std::string_view word : words_of(field->value)) found.push_back(parse_number(word).value_or(NAN));
        found.resize(count, NAN);
        if (!std::ranges::all_of(found, [](double number) { return std::isfinite(number); }))
            throw Error("line {}: {} must be {} number(s), with blanks between", field->line, field->key, count);
        return found;
    }

    std::vector<std::int64_t> integers(std::string_view key, std::size_t count, double least) const {
        std::vector<std::int64_t> found;
        for (const double number : numbers({key}, count)) {
            if (number < least || number > 0x1p53 || number != std::trunc(number))
                throw Error("line {}: {} cannot be {}", find({key})->line, key, number);
            found.push_back(std::int64_t(number));
        }
        return found;
    }

    std::int64_t integer(std::string_view key, double least, std::int64_t otherwise) const {
        const std::vector<std::int64_t> found = integers(key, 1, least);
        return found.empty() ? otherwise : found.front();
    }

    /// Returns the size of each axis.
    std::vector<std::uint64_t> sizes() const {
        const std::int64_t axes = integer("NDims", 1, 0);
        if (axes > 4) throw Error("{} axes are not supported; 3 are, and a fourth for \"frame\"", axes);
        if (axes == 0 || text({"DimSize"}).empty()) throw Error("the header needs NDims and DimSize");
        const std::vector<std::int64_t> given = integers("DimSize", std::size_t(axes), 1);
        return {given.begin(), given.end()};
    }

    /// The header takes this many bytes if the samples follow it. Otherwise this is zero.
    std::uint64_t length = 0;
    std::optional<DataFiles> data_files;

private:
    struct Field {
        std::string key, value;
        int line;
    };

    /// Returns the last field with one of these keys, or null. A key in the right letter case is preferred, since
    /// MetaIO takes one in another case as the user's own.
    const Field* find(Keys keys) const {
        for (const bool exact : {true, false})
            for (const std::string_view key : keys)
                for (auto field = fields_.rbegin(); field != fields_.rend(); ++field)
                    if (exact ? field->key == key : same_word(field->key, key)) return &*field;
        return nullptr;
    }

    /// Returns the value of `ElementDataFile`, with the numbers that MetaImage lets a pattern leave out.
    std::string spelled_out(std::string_view value, const fs::path& folder) const {
        std::error_code ignored;
        if (!is_pattern_without_step(value) || fs::exists(folder / value, ignored)) return std::string(value);
        return with_whole_range(value, std::int64_t(sizes().back()));
    }

    std::vector<Field> fields_;
};

/// Returns how many numbers each direction has. A flat image may come with the directions of a volume.
std::size_t direction_length(const MetaHeader& header, MetaHeader::Keys keys, std::size_t axes) {
    const std::size_t given = words_of(header.text(keys)).size();
    for (std::size_t side = axes; side <= 4; ++side)
        if (side * side == given) return side;
    return axes;
}

/// Of the names of one field, those that MetaIO lets prevail come first.
Lattice lattice_of(const MetaHeader& header, const std::vector<std::uint64_t>& sizes) {
    const std::size_t count = sizes.size(), spatial = std::min<std::size_t>(count, 3);
    const MetaHeader::Keys matrix{"TransformMatrix", "Rotation", "Orientation"};
    const std::size_t side = direction_length(header, matrix, count);
    const auto spacing = header.numbers({"ElementSpacing", "ElementSize"}, count),
               origin = header.numbers({"ImagePosition", "Origin", "Offset", "Position"}, count),
               directions = header.numbers(matrix, side * side);
    Affine map;
    Vec3 size = Vec3::all(1);
    for (std::size_t axis = 0; axis < spatial; ++axis) {
        size[int(axis)] = double(sizes[axis]);
        if (!origin.empty()) map.origin[int(axis)] = origin[axis];
        for (std::size_t part = 0; part < spatial && !directions.empty(); ++part)
            map.axes[axis][int(part)] = directions[axis * side + part];
        if (!spacing.empty()) map.axes[axis] = map.axes[axis] * spacing[axis];
    }
    return {checked_bounds(size), map, Space::lps};
}

SampleType type_of(const MetaHeader& header) {
    const std::string_view name = header.text({"ElementType"});
    for (const MetaType& type : meta_types)
        if (same_word(type.name, name) || same_word(std::string(type.name) + "_ARRAY", name)) return type.type;
    throw Error("the ElementType \"{:.40}\" is not supported; single numbers are, such as MET_SHORT", name);
}

/// Returns whether DimSize goes on with a size above 1 after those that NDims calls for.
bool has_unread_sizes(const MetaHeader& header) {
    const std::vector<std::string_view> words = words_of(header.text({"DimSize"}));
    return std::ranges::any_of(std::span(words).subspan(header.sizes().size()),
                               [](std::string_view word) { return parse_number(word) > 1; });
}

DenseLayout layout_of(const MetaHeader& header) {
    if (const std::string_view object = header.text({"ObjectType"}); !object.empty() && !same_word(object, "Image"))
        throw Error("the ObjectType \"{:.40}\" is not supported; Image is", object);
    const std::vector<std::uint64_t> sizes = header.sizes();
    if (header.data_files) header.data_files->check_count(sizes);

    DenseLayout layout{
        .lattice = lattice_of(header, sizes), .type = type_of(header), .frames = sizes.size() == 4 ? sizes[3] : 1};
    if (const std::int64_t channels = header.integer("ElementNumberOfChannels", 1, 1); channels == 3) {
        layout.frames *= 3;
        layout.sample_stride = 3;
        layout.component_step = 1;
    } else if (channels > 1) {
        throw Error(
            "there are {} values for each voxel, but only single values and vectors of three components can be read",
            channels);
    }
    layout.encoding = header.flag({"CompressedData"}, false) ? Encoding::zlib
                      : header.flag({"BinaryData"}, true)    ? Encoding::raw
                                                             : Encoding::text;
    layout.nothing_follows = !has_unread_sizes(header);
    if (layout.encoding != Encoding::text && header.flag({"BinaryDataByteOrderMSB", "ElementByteOrderMSB"}, false))
        layout.endian = std::endian::big;
    // HeaderSize counts from the start of a file, and -1 means that the samples are at its end.
    const std::int64_t skip = header.integer("HeaderSize", -1, 0);
    layout.at_end = skip == -1;
    if (layout.at_end && layout.encoding == Encoding::text)
        throw Error("a HeaderSize of -1 is only supported with binary samples");
    if (skip > 0 && std::uint64_t(skip) < header.length)
        throw Error("the HeaderSize is {}, but the header itself takes {} bytes", skip, header.length);
    layout.offset = skip > 0 ? std::uint64_t(skip) : header.length;
    return layout;
}

/// Returns warnings of what the header says and the volume does not follow.
std::vector<std::string> warnings_of(const MetaHeader& header) {
    std::vector<std::string> warnings;
    if (has_unread_sizes(header))
        warnings.push_back(fmt::format("DimSize has more than the {} sizes that NDims calls for, so only the first "
                                       "part of the samples is read, as in ITK; correct NDims to read all",
                                       header.sizes().size()));
    const double slope = parse_number(header.text({"ElementToIntensityFunctionSlope"})).value_or(1),
                 offset = parse_number(header.text({"ElementToIntensityFunctionOffset"})).value_or(0);
    if (slope != 1 || offset != 0)
        warnings.push_back(fmt::format("its ElementToIntensityFunction is not applied, as in ITK; for intensities, use "
                                       "calculate with \"a * {} + {}\"",
                                       slope, offset));
    return warnings;
}

DenseHeader parse_meta_image(const File& file) {
    const MetaHeader header(file);
    DenseHeader result{.layout = layout_of(header), .data_files = header.data_files, .warnings = warnings_of(header)};
    result.unit = common_unit(std::array{std::string(header.text({"DistanceUnits"}))}, result.warnings).unit;
    return result;
}

Volume read_meta_image(const fs::path& path, const VolumeReadOptions& options, Context& context) {
    return read_with_header(path, parse_meta_image, options, context);
}

/// Returns the header. Its length does not depend on `compressed_size`, which is known only when the samples have been
/// written.
std::string header_of(const Volume& volume, SampleType type, std::optional<std::uint64_t> compressed_size,
                      std::string_view data_file) {
    const Affine map = map_for_file(volume.lattice(), Space::lps);
    const auto text = [](Vec3 vector) { return fmt::format("{} {} {}", vector.x, vector.y, vector.z); };
    const Index3 size = volume.bounds().size();
    const std::string unit =
        volume.unit() == LengthUnit::none ? "" : fmt::format("DistanceUnits = {}\n", name_of(volume.unit()));
    return fmt::format("ObjectType = Image\nNDims = 3\nBinaryData = True\nBinaryDataByteOrderMSB = False\n"
                       "CompressedData = {}\nTransformMatrix = {} {} {}\nOffset = {}\nElementSpacing = {}\n"
                       "{}DimSize = {} {} {}\n{}ElementType = {}\nElementDataFile = {}\n",
                       compressed_size ? fmt::format("True\nCompressedDataSize = {:19}", *compressed_size) : "False",
                       text(normalized(map.axes[0])), text(normalized(map.axes[1])), text(normalized(map.axes[2])),
                       text(map.origin), text({length(map.axes[0]), length(map.axes[1]), length(map.axes[2])}), unit,
                       size.x, size.y, size.z, volume.kind() == Kind::vector ? "ElementNumberOfChannels = 3\n" : "",
                       std::ranges::find(meta_types, type, &MetaType::type)->name, data_file);
}

void write_meta_image(const Volume& given, const fs::path& path, const VolumeWriteOptions& options, Context& context) {
    const Volume volume = in_one_of(given, {LengthUnit::um, LengthUnit::mm, LengthUnit::cm});
    if (volume.bounds().empty())
        throw Error("{}: MetaImage cannot hold a volume without voxels; VDB can", path.string());
    const bool detached = has_suffix(path, ".mhd");
    const fs::path data_path = fs::path(path).replace_extension(options.compress ? ".zraw" : ".raw");
    std::string name = detached ? data_path.filename().string() : "LOCAL";
    if (name.find_first_of("%\r\n") != std::string::npos)
        throw Error("{}: a MetaImage header cannot name a data file with a % or a line break in its name",
                    path.string());
    // A reader would trim such a name, or take it for a list of files.
    if (name.starts_with(' ') || same_word(name.substr(0, 4), "LIST")) name.insert(0, "./");
    const Volume samples = interleaved_samples(
        volume.lattice().space == Space::ras ? with_vectors_in_other_space(volume) : volume, path, context);
    const auto header = [&](std::uint64_t stored) {
        return header_of(volume, dense_type(samples), options.compress ? std::optional(stored) : std::nullopt, name);
    };
    File& file = context.create(path);
    file.append(header(0));
    File& data = detached ? context.create(data_path) : file;
    const std::uint64_t start = data.size();
    write_dense(samples, data, options.compress ? Encoding::zlib : Encoding::raw);
    file.write_at(0, header(data.size() - start));
}

} // namespace

VolumeFormat meta_image_format() {
    return {.read = read_meta_image,
            .write = write_meta_image,
            .writes_shares = unless_compressed,
            .writes_vectors = true,
            .list_choices = std::bind_front(frames_in_header, parse_meta_image)};
}

} // namespace voxflow::plugins::io
