find_package(Boost 1.74 REQUIRED COMPONENTS program_options)
find_package(BZip2 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(muparser REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)
find_package(TBB REQUIRED)
find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)
find_library(LZ4_LIBRARY lz4 REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_library(TEEM_LIBRARY teem REQUIRED)
find_library(TINYGLTF_LIBRARY tinygltf REQUIRED)

find_library(NIFTI_LIBRARY nifti2 REQUIRED)
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)

include(cmake/find_openvdb.cmake)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)

# Kernels are built for AVX2, SSE4 and any processor. The few that gain from AVX-512 ask for it themselves.
add_library(voxflow_simd INTERFACE)
target_link_libraries(voxflow_simd INTERFACE hwy::hwy)
target_compile_definitions(voxflow_simd INTERFACE "HWY_DISABLED_TARGETS=(HWY_AVX3|HWY_AVX3_DL|HWY_SSSE3)")

# A format whose library is missing is left out.
find_library(BLOSC_LIBRARY blosc)
find_library(DEFLATE_LIBRARY deflate)
find_library(ZSTD_LIBRARY zstd)
find_library(HDF5_LIBRARY hdf5 PATH_SUFFIXES hdf5/serial)
find_path(HDF5_INCLUDE_DIR hdf5.h PATH_SUFFIXES hdf5/serial)
