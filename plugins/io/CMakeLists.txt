voxflow_shipped_plugin(io Boost::headers ZLIB::ZLIB ${NIFTI_LIBRARY} ${TEEM_LIBRARY} ${TINYGLTF_LIBRARY}
                       nlohmann_json::nlohmann_json)
target_compile_definitions(voxflow_io_code PUBLIC ZLIB_CONST)
target_include_directories(voxflow_io_code SYSTEM PUBLIC ${NIFTI_INCLUDE_DIR})
