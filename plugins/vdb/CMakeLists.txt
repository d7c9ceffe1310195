voxflow_shipped_plugin(vdb voxflow::vdb ${XXHASH_LIBRARY})
target_compile_options(voxflow_vdb_code PRIVATE ${VOXFLOW_TEMPLATE_OPTIONS})
