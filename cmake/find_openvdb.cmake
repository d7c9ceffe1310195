# OpenVDB installs its find module beside its library, off CMake's module path.
find_path(OPENVDB_MODULE_DIR FindOpenVDB.cmake REQUIRED
          PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE}/cmake/OpenVDB lib/cmake/OpenVDB lib64/cmake/OpenVDB
          PATHS ${CMAKE_SYSTEM_PREFIX_PATH})
list(APPEND CMAKE_MODULE_PATH ${OPENVDB_MODULE_DIR})
find_package(OpenVDB 10 REQUIRED)
