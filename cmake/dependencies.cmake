find_package(Boost 1.74 REQUIRED COMPONENTS program_options)
find_package(BZip2 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(muparser REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(TBB REQUIRED)
find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)
find_library(TEEM_LIBRARY teem REQUIRED)
find_library(TINYGLTF_LIBRARY tinygltf REQUIRED)

find_library(NIFTI_LIBRARY nifti2 REQUIRED)
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)

# OpenVDB installs its find module beside its library, off CMake's module path.
find_path(OPENVDB_MODULE_DIR FindOpenVDB.cmake REQUIRED
          PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE}/cmake/OpenVDB lib/cmake/OpenVDB lib64/cmake/OpenVDB
          PATHS ${CMAKE_SYSTEM_PREFIX_PATH})
list(APPEND CMAKE_MODULE_PATH ${OPENVDB_MODULE_DIR})
find_package(OpenVDB 10 REQUIRED)

# Kernels are built for AVX2, SSE4 and any processor. AVX-512 is left out: the tests have not run on it.
add_library(voxflow_simd INTERFACE)
target_link_libraries(voxflow_simd INTERFACE hwy::hwy)
target_compile_definitions(voxflow_simd INTERFACE "HWY_DISABLED_TARGETS=(HWY_AVX3|HWY_AVX3_DL|HWY_SSSE3)")
