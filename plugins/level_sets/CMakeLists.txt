voxflow_shipped_plugin(level_sets voxflow::vdb)
target_compile_options(voxflow_level_sets_code PRIVATE ${VOXFLOW_TEMPLATE_OPTIONS})
