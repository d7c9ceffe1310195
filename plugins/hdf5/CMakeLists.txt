voxflow_optional_plugin(hdf5 LIBRARIES ${HDF5_LIBRARY} ${DEFLATE_LIBRARY} PACKAGES libhdf5-dev libdeflate-dev
                        SUFFIXES .h5 .hdf5 .nxs)
if(TARGET voxflow_hdf5_code)
    target_include_directories(voxflow_hdf5_code SYSTEM PUBLIC ${HDF5_INCLUDE_DIR})
    # Later versions of the library keep these forms of its calls.
    target_compile_definitions(voxflow_hdf5_code PUBLIC H5_USE_110_API)
endif()
