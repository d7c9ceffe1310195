voxflow_shipped_plugin(vdb voxflow::vdb voxflow_simd ${XXHASH_LIBRARY})
target_compile_options(voxflow_vdb_code PRIVATE ${VOXFLOW_TEMPLATE_OPTIONS})
# Reading OpenVDB's headers takes longer than most of these sources do, so it is done once for each folder.
voxflow_join_folders(voxflow_vdb_code . points)
