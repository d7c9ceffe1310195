#pragma once

#include "images/descriptions/ome.hpp"
#include "images/tiff/tiff_page.hpp"

#include <map>
#include <set>

namespace voxflow::plugins::images {

/// Returns the OME-XML of a companion file, or the description of a TIFF file's first directory.
std::string ome_text_of(const File& file);

/// Finds the files that OME-XML names, beside the file that the user has named. A file's UUID counts for more than its
/// name, so a set can be read after its files have been renamed.
class OmeFiles {
public:
    /// The user has named the file at `path`, which has this UUID and these directories.
    OmeFiles(std::string path, std::string uuid, std::vector<TiffDirectory> directories);

    const std::string& own_path() const { return own_path_; }

    /// Takes note of the files that the set's description names. `describing_file` has that description.
    void learn_names(const OmeDocument& document, std::string describing_file);

    /// Returns the path of a file, if it can be found.
    const std::optional<std::string>& find(const OmeFileName& file);
    /// Returns whether this is the file that the user has named. It opens others only if there is reason to think so.
    bool is_own(const OmeFileName& file);
    /// Looks for all files of the set.
    void find_all();
    /// Returns the paths of the other files that have been found.
    std::vector<std::string> others_found() const;
    /// Returns whether none of the other files that the description names is there.
    bool is_alone();

    const std::vector<TiffDirectory>& directories_of(const std::string& path);

private:
    std::optional<std::string> search(const OmeFileName& file);
    std::optional<std::string> path_by_name(const std::string& name) const;
    std::optional<std::string> path_by_uuid(const std::string& uuid);
    /// The folder must have been searched before this is called.
    std::size_t count_files_with_own_uuid();
    const std::string& uuid_of(const std::string& path);
    std::filesystem::path folder() const { return std::filesystem::path(own_path_).parent_path(); }

    std::string own_path_, own_uuid_, describing_file_;
    /// The description names these files, and gives each UUID to so many of them.
    std::set<OmeFileName> names_;
    std::map<std::string, int> uses_of_uuid_;
    bool own_name_is_listed_ = false;

    std::map<OmeFileName, std::optional<std::string>> found_;
    std::map<std::string, std::string> uuid_of_path_;
    /// This is filled when the folder has to be searched.
    std::optional<std::map<std::string, std::string>> path_of_uuid_;
    std::optional<std::size_t> files_with_own_uuid_;
    std::map<std::string, std::vector<TiffDirectory>> directories_;
};

} // namespace voxflow::plugins::images
