# The runner finds everything from where libvoxflow is, so the folders below the prefix are fixed, and it may move.
include(CMakePackageConfigHelpers)

set_target_properties(voxflow_runner PROPERTIES EXPORT_NAME runner)
install(TARGETS voxflow voxflow_vdb voxflow_runner EXPORT voxflow-targets
        LIBRARY DESTINATION lib RUNTIME DESTINATION bin INCLUDES DESTINATION include)
if(TARGET voxflow_mpi)
    install(TARGETS voxflow_mpi DESTINATION lib)
endif()
install(DIRECTORY framework/include/voxflow ${VOXFLOW_RELEASED_INCLUDE_DIR}/voxflow DESTINATION include)
install(DIRECTORY graphs DESTINATION share/voxflow)
install(DIRECTORY plugins/example DESTINATION share/voxflow PATTERN build EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/voxflow)
install(DIRECTORY docs DESTINATION share/doc/voxflow FILES_MATCHING PATTERN *.md PATTERN *.png)
install(FILES docs/voxflow.1 DESTINATION share/man/man1)
install(FILES framework/cli/completion.bash DESTINATION share/bash-completion/completions RENAME voxflow)

write_basic_package_version_file(voxflow-config-version.cmake VERSION ${VOXFLOW_SDK_VERSION}.0
                                 COMPATIBILITY SameMajorVersion)
install(EXPORT voxflow-targets NAMESPACE voxflow:: DESTINATION lib/cmake/voxflow)
install(FILES cmake/voxflow-config.cmake cmake/find_openvdb.cmake ${PROJECT_BINARY_DIR}/voxflow-config-version.cmake
        DESTINATION lib/cmake/voxflow)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "voxflow" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "pipelines of plugin operators over meshes and volumes")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Runs JSON pipelines over meshes and sparse volumes of billions of voxels.")
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Embree is loaded on demand, so no library names it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libembree3-3)
if(TARGET voxflow_python)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS python3-numpy)
endif()
# These are needed to build a plugin, and to use several machines.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "g++, cmake, make, libfmt-dev, libopenvdb-dev, libblosc-dev, libtbb-dev, \
libboost-iostreams-dev, libboost-system-dev, zlib1g-dev, openmpi-bin")
set(CPACK_STRIP_FILES ON)
include(CPack)
