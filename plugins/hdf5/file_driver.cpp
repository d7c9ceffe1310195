#include "hdf5/file_driver.hpp"

#include <cstring>

namespace voxflow::plugins::hdf5 {

struct DrivenFile::Callbacks {
    /// The library fills in the first part.
    struct Opened : H5FD_t {
        DrivenFile* owner;
    };
    /// The library copies these from `create` to `open`.
    struct Settings {
        DrivenFile* owner;
    };

    static DrivenFile& owner_of(const H5FD_t* file) { return *static_cast<const Opened*>(file)->owner; }

    template <class Work>
    static herr_t noting_failure(DrivenFile& owner, const Work& work) {
        try {
            if (!owner.failure_) work();
        } catch (...) {
            owner.failure_ = std::current_exception();
        }
        return 0;
    }

    static H5FD_t* open(const char* /*name*/, unsigned /*flags*/, hid_t access, haddr_t /*most*/) {
        return new (std::nothrow) Opened{{}, static_cast<const Settings*>(H5Pget_driver_info(access))->owner};
    }

    static herr_t read(H5FD_t* file, H5FD_mem_t /*use*/, hid_t /*transfer*/, haddr_t offset, std::size_t size,
                       void* bytes) {
        DrivenFile& owner = owner_of(file);
        std::memset(bytes, 0, size);
        const std::size_t stored = std::min<haddr_t>(size, owner.written_size_ - std::min(offset, owner.written_size_));
        return noting_failure(owner, [&] { owner.file_.read_at(offset, {static_cast<std::byte*>(bytes), stored}); });
    }

    static herr_t write(H5FD_t* file, H5FD_mem_t /*use*/, hid_t /*transfer*/, haddr_t offset, std::size_t size,
                        const void* bytes) {
        DrivenFile& owner = owner_of(file);
        owner.written_size_ = std::max<haddr_t>(owner.written_size_, offset + size);
        return noting_failure(owner, [&] { owner.file_.write_at(offset, {static_cast<const char*>(bytes), size}); });
    }

    /// A reader takes a file for cut short unless it has all the bytes that were allotted.
    static herr_t extend(H5FD_t* file, hid_t transfer, hbool_t /*is_closing*/) {
        const DrivenFile& owner = owner_of(file);
        return owner.written_size_ < owner.size_ ? write(file, H5FD_MEM_DEFAULT, transfer, owner.size_ - 1, 1, "") : 0;
    }

    static hid_t registered() {
        H5FD_class_t driver{};
#if H5_VERSION_GE(1, 13, 2)
        driver.version = H5FD_CLASS_VERSION;
        driver.value = H5_VFD_RESERVED;
#endif
        driver.name = "voxflow";
        driver.maxaddr = haddr_t{1} << 62;
        driver.fc_degree = H5F_CLOSE_WEAK;
        driver.fapl_size = sizeof(Settings);
        driver.open = open;
        driver.close = [](H5FD_t* file) {
            delete static_cast<Opened*>(file);
            return 0;
        };
        driver.get_eoa = [](const H5FD_t* file, H5FD_mem_t) { return owner_of(file).size_; };
        driver.set_eoa = [](H5FD_t* file, H5FD_mem_t, haddr_t size) {
            owner_of(file).size_ = size;
            return 0;
        };
        driver.get_eof = [](const H5FD_t* file, H5FD_mem_t) { return owner_of(file).written_size_; };
        driver.read = read;
        driver.write = write;
        driver.truncate = extend;
        return checked(H5FDregister(&driver));
    }
};

Handle DrivenFile::create() {
    static const hid_t driver = Callbacks::registered();
    const Callbacks::Settings settings{this};
    const Handle access(H5Pcreate(H5P_FILE_ACCESS)), creation(H5Pcreate(H5P_FILE_CREATE));
    checked(H5Pset_driver(access, driver, &settings));
    checked(H5Pset_obj_track_times(creation, false));
    return Handle(H5Fcreate(file_.name().c_str(), H5F_ACC_TRUNC, creation, access));
}

void DrivenFile::check() const {
    if (failure_) std::rethrow_exception(failure_);
}

} // namespace voxflow::plugins::hdf5
