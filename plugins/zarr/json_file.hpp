#pragma once

#include "zarr/metadata.hpp"

#include <voxflow/core/error.hpp>

#include <nlohmann/json.hpp>

namespace voxflow::plugins::zarr {

using Json = nlohmann::json;

/// Returns the object in a file of the store, or null if there is no such file.
Json read_json(const InputFolder& store, const std::string& name);

/// Returns the value of a key, or null if there is none or this is no object.
const Json& optional_field(const Json& object, const char* key);
/// Does the same, but throws in place of returning null.
const Json& field(const Json& object, const char* key);
/// Returns the items of a list, or none for null. Throws for anything else.
const Json::array_t& items_of(const Json& list);
/// Returns a text, or an empty one for anything else.
std::string text_of(const Json& value);
/// Returns a list of whole numbers from `least` on, or throws.
Extents extents_of(const Json& object, const char* key, std::int64_t least);

/// Returns the axis of a name that comes without a type.
Axis axis_named(const std::string& name);

/// Runs `interpret`, and puts a file's name in front of its errors.
void blaming_file(const std::filesystem::path& file, const std::function<void()>& interpret);

} // namespace voxflow::plugins::zarr
