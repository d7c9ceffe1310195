#include "zarr/json_file.hpp"

#include <charconv>
#include <numeric>

namespace voxflow::plugins::zarr {
namespace {

constexpr std::size_t most_axes = 32;

void set_type(Array& array, const std::string& name, const Json& as_written) {
    const std::optional<SampleType> type = sample_type_named(name);
    if (name == "bool") {
        array.stored = Array::Stored::boolean;
    } else if (name == "float16") {
        array.stored = Array::Stored::half;
        array.type = SampleType::float32;
    } else if (type && *type != SampleType::bit) {
        array.type = *type;
    } else {
        throw Error("samples of type {} cannot be read; only integers, floats and booleans can",
                    as_written.is_string() ? text_of(as_written) : as_written.type_name());
    }
}

/// Turns one of NumPy's type strings, such as "<u2", into the name that version 3 has for it.
std::string name_of_numpy_type(const std::string& code) {
    if (code.size() != 3 || std::string_view("<>|").find(code[0]) == std::string_view::npos) return {};
    if (code.ends_with("b1")) return "bool";
    return fmt::format("{}{}",
                       code[1] == 'u'   ? "uint"
                       : code[1] == 'i' ? "int"
                       : code[1] == 'f' ? "float"
                                        : "",
                       8 * (code[2] - '0'));
}

double fill_from_text(const Array& array, const std::string& text) {
    if (text == "NaN") return std::numeric_limits<double>::quiet_NaN();
    if (text == "Infinity") return std::numeric_limits<double>::infinity();
    if (text == "-Infinity") return -std::numeric_limits<double>::infinity();
    std::uint64_t bits = 0;
    const char* end = text.data() + text.size();
    if (text.size() > 2 && text.starts_with("0x") && std::from_chars(&text[2], end, bits, 16).ptr == end) {
        if (array.stored == Array::Stored::half) return float_of_half(std::uint16_t(bits));
        if (array.type == SampleType::float32) return std::bit_cast<float>(std::uint32_t(bits));
        if (array.type == SampleType::float64) return std::bit_cast<double>(bits);
    }
    throw Error("the fill value \"{}\" is no number", text);
}

void set_fill(Array& array, const Json& fill) {
    if (fill.is_null()) return;
    if (fill.is_boolean()) array.fill = fill.get<bool>() ? 1 : 0;
    else array.fill = fill.is_string() ? fill_from_text(array, text_of(fill)) : fill.get<double>();
    if (array.type == SampleType::float32) array.fill = float(array.fill);
    if (array.type == SampleType::float32 || array.type == SampleType::float64) return;
    const bool fits = with_sample_type(array.type, [&]<class T>(T) {
        return array.fill >= double(std::numeric_limits<T>::lowest()) &&
               array.fill <= double(std::numeric_limits<T>::max());
    });
    if (!fits || array.fill != std::floor(array.fill))
        throw Error("the fill value {} is no {}", array.fill, name_of(array.type));
    if (fill.is_number_integer() && std::abs(array.fill) >= 0x1p53) array.wide_fill = fill.get<std::uint64_t>();
}

Extents for_each_axis(const Array& array, const Json& object, const char* key, std::int64_t least) {
    Extents extents = extents_of(object, key, least);
    if (extents.size() != array.shape.size())
        throw Error("\"{}\" has {} numbers, but the array has {} axes", key, extents.size(), array.shape.size());
    return extents;
}

void set_shape(Array& array, const Json& metadata) {
    array.shape = extents_of(metadata, "shape", 0);
    if (array.shape.empty() || array.shape.size() > most_axes)
        throw Error("an array of {} axes is no volume", array.shape.size());
    array.axes.resize(array.shape.size());
    array.encoding.order.resize(array.shape.size());
    std::iota(array.encoding.order.begin(), array.encoding.order.end(), 0);
}

void set_axis_names(Array& array, const Json& names) {
    if (!names.is_array() || names.size() != array.axes.size()) return;
    for (std::size_t axis = 0; axis < names.size(); ++axis) array.axes[axis] = axis_named(text_of(names[axis]));
}

void set_separator(Array& array, const Json& separator) {
    if (separator.is_null()) return;
    const std::string text = text_of(separator);
    if (text != "." && text != "/") throw Error("the separator of the chunks' keys must be \".\" or \"/\"");
    array.separator = text.front();
}

Codec required_codec(const std::string& name) {
    if (const std::optional<Codec> codec = codec_named(name)) return *codec;
    throw Error("the codec \"{}\" is not supported; write the store with blosc, gzip, zlib, zstd or no compression",
                name);
}

Array array_of_version_2(const Json& metadata) {
    Array array;
    set_shape(array, metadata);
    array.chunk_shape = array.file_shape = for_each_axis(array, metadata, "chunks", 1);
    const std::string type = text_of(field(metadata, "dtype"));
    set_type(array, name_of_numpy_type(type), field(metadata, "dtype"));
    if (type.starts_with('>')) array.encoding.endian = std::endian::big;
    set_fill(array, optional_field(metadata, "fill_value"));
    const std::string order = text_of(field(metadata, "order"));
    if (order != "C" && order != "F") throw Error("\"order\" must be \"C\" or \"F\"");
    if (order == "F") std::ranges::reverse(array.encoding.order);
    for (const Json& filter : items_of(optional_field(metadata, "filters")))
        array.encoding.codecs.push_back(required_codec(text_of(field(filter, "id"))));
    if (const Json& compressor = optional_field(metadata, "compressor"); !compressor.is_null())
        array.encoding.codecs.push_back(required_codec(text_of(field(compressor, "id"))));
    set_separator(array, optional_field(metadata, "dimension_separator"));
    return array;
}

/// A codec, a grid or the like is an object with a name, or just that name.
std::string extension_name(const Json& extension) {
    return text_of(extension.is_string() ? extension : field(extension, "name"));
}

const Json& settings_of(const Json& extension) { return optional_field(extension, "configuration"); }

void transpose(const Array& array, const Json& settings, Encoding& encoding) {
    const std::vector<std::size_t> before = encoding.order;
    const Extents order = for_each_axis(array, settings, "order", 0);
    for (std::size_t axis = 0; axis < order.size(); ++axis) {
        if (std::ranges::count(order, std::int64_t(axis)) != 1)
            throw Error("the order of \"transpose\" must name each axis once");
    }
    for (std::size_t axis = 0; axis < order.size(); ++axis) encoding.order[axis] = before[std::size_t(order[axis])];
}

/// Reads the codec "bytes" and those after it.
void read_byte_codecs(std::span<const Json> codecs, Encoding& encoding) {
    const std::string first = codecs.empty() ? "crc32c" : extension_name(codecs.front());
    if (first == "sharding_indexed") throw Error("shards within shards are not supported");
    if (first != "bytes") {
        required_codec(first);
        throw Error("the codecs must have \"bytes\" before any compression");
    }
    const std::string endian = text_of(optional_field(settings_of(codecs.front()), "endian"));
    if (endian == "big") encoding.endian = std::endian::big;
    else if (!endian.empty() && endian != "little") throw Error("\"endian\" must be \"little\" or \"big\"");
    for (const Json& codec : codecs.subspan(1)) encoding.codecs.push_back(required_codec(extension_name(codec)));
}

/// Applies the transpositions at the start of a list of codecs, and returns the rest.
std::span<const Json> after_transpositions(Array& array, std::span<const Json> codecs) {
    for (; !codecs.empty() && extension_name(codecs.front()) == "transpose"; codecs = codecs.subspan(1))
        transpose(array, settings_of(codecs.front()), array.encoding);
    return codecs;
}

/// A shard's settings count the axes as the transpositions before it have left them.
void read_sharding(Array& array, const Json& settings) {
    array.has_shards = true;
    array.index.order = array.encoding.order;
    const Extents inner = for_each_axis(array, settings, "chunk_shape", 1);
    for (std::size_t place = 0; place < inner.size(); ++place) {
        const std::size_t axis = array.index.order[place];
        if (array.file_shape[axis] % inner[place] != 0) throw Error("the chunks of a shard do not divide it evenly");
        array.chunk_shape[axis] = inner[place];
    }
    const std::string location = text_of(optional_field(settings, "index_location"));
    if (!location.empty() && location != "start" && location != "end")
        throw Error("\"index_location\" must be \"start\" or \"end\"");
    array.has_index_first = location == "start";
    read_byte_codecs(items_of(field(settings, "index_codecs")), array.index);
    if (std::ranges::count(array.index.codecs, Codec::crc32c) != std::ssize(array.index.codecs))
        throw Error("the index of a shard must not be compressed");
    read_byte_codecs(after_transpositions(array, items_of(field(settings, "codecs"))), array.encoding);
}

/// An unknown field may change what the others mean, unless it says otherwise.
void refuse_unknown_fields(const Json& metadata) {
    constexpr std::array<std::string_view, 11> known{
        "zarr_format", "node_type", "shape",      "data_type",       "chunk_grid",          "chunk_key_encoding",
        "fill_value",  "codecs",    "attributes", "dimension_names", "storage_transformers"};
    for (const auto& [key, value] : metadata.get_ref<const Json::object_t&>())
        if (std::ranges::count(known, key) == 0 && optional_field(value, "must_understand") != false)
            throw Error("the extension \"{}\" is not supported", key);
    if (const auto& transformers = items_of(optional_field(metadata, "storage_transformers")); !transformers.empty())
        throw Error("the storage transformer \"{}\" is not supported", extension_name(transformers.front()));
}

Array array_of_version_3(const Json& metadata) {
    if (text_of(field(metadata, "node_type")) != "array") throw Error("it describes no array");
    refuse_unknown_fields(metadata);
    Array array;
    set_shape(array, metadata);
    const Json& grid = field(metadata, "chunk_grid");
    if (extension_name(grid) != "regular") throw Error("the chunk grid \"{}\" is not supported", extension_name(grid));
    array.chunk_shape = array.file_shape = for_each_axis(array, settings_of(grid), "chunk_shape", 1);
    set_type(array, text_of(field(metadata, "data_type")), field(metadata, "data_type"));
    set_fill(array, optional_field(metadata, "fill_value"));
    set_axis_names(array, optional_field(metadata, "dimension_names"));

    const Json& keys = field(metadata, "chunk_key_encoding");
    if (extension_name(keys) == "default") {
        array.key_prefix = "c";
        array.separator = '/';
    } else if (extension_name(keys) != "v2") {
        throw Error("the chunk key encoding \"{}\" is not supported", extension_name(keys));
    }
    set_separator(array, optional_field(settings_of(keys), "separator"));

    const std::span<const Json> codecs = after_transpositions(array, items_of(field(metadata, "codecs")));
    if (codecs.empty() || extension_name(codecs.front()) != "sharding_indexed")
        read_byte_codecs(codecs, array.encoding);
    else if (codecs.size() == 1) read_sharding(array, settings_of(codecs.front()));
    else throw Error("the codec \"{}\" on whole shards is not supported", extension_name(codecs[1]));
    return array;
}

} // namespace

Array read_array(const InputFolder& store, const std::string& member) {
    const int version = store.has(member + "zarr.json") ? 3 : 2;
    const std::string name = member + (version == 3 ? "zarr.json" : ".zarray");
    const Json metadata = read_json(store, name);
    if (metadata.is_null())
        throw Error("{}: there is no array here, since it has neither zarr.json nor .zarray",
                    (store.path() / member).string());
    Array array;
    blaming_file(store.path() / name, [&] {
        if (field(metadata, "zarr_format") != version) throw Error("\"zarr_format\" must be {}", version);
        array = version == 3 ? array_of_version_3(metadata) : array_of_version_2(metadata);
    });
    const Json attributes =
        version == 3 ? optional_field(metadata, "attributes") : read_json(store, member + ".zattrs");
    if (version == 2) set_axis_names(array, optional_field(attributes, "_ARRAY_DIMENSIONS"));
    if (const Json& scale = optional_field(attributes, "scale_factor"); scale.is_number())
        array.scale_factor = scale.get<double>();
    if (const Json& offset = optional_field(attributes, "add_offset"); offset.is_number())
        array.add_offset = offset.get<double>();
    return array;
}

} // namespace voxflow::plugins::zarr
