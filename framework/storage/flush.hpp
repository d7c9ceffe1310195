#pragma once

#include <voxflow/core/files.hpp>

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

/// To *flush* a file or a folder is to wait until the disk has it, so that it outlasts a power cut.
namespace voxflow::storage {

/// Has the disk start to take a file, and does not wait.
void start_write_back(const File& file);

/// Has the disk take files while they are still being written, so that little is left to wait for when they are
/// flushed. It is safe from any thread.
class WriteBack {
public:
    void add(const File& file);
    /// Starts to write the rest of a file, and forgets it.
    void remove(const File& file);

private:
    void keep_writing(const std::stop_token& stop);

    std::mutex mutex_;
    /// The thread has its own descriptors, so the files may be closed at any time.
    std::map<const File*, std::shared_ptr<const File>> copies_;
    std::jthread thread_;
};

/// These flush several at a time, which lets the file system serve them together. They throw if the disk fails.
void flush_files(const std::vector<const File*>& files);
void flush_folders(const std::vector<std::filesystem::path>& folders);
/// Does the same for closed files and folders, which are the parts of the output `name`.
void flush_paths(const std::vector<std::filesystem::path>& paths, const std::string& name);

/// Throws if an earlier write has failed. NFS sends the data, and reports that, only when a descriptor is closed.
void report_late_failure(const File& file);

} // namespace voxflow::storage
