foreach folder : ['core', 'material', 'scene', 'sky', 'raster', 'shadow', 'indirect', 'shade', 'air', 'fog', 'output', 'fog_pass',
                  'render']
  subdir(folder)
endforeach

# Each source is compiled once, into one of these archives. All that is linked or installed is made of them.
part_options = {'include_directories': includes, 'gnu_symbol_visibility': 'inlineshidden'}
support_part = static_library('support', support_sources,
  c_args: strict_warnings, dependencies: core_dependencies, kwargs: part_options)
core_part = static_library('core', library_sources,
  c_args: strict_warnings + kernel_macros, dependencies: core_dependencies, kwargs: part_options)
libraries = {'brume': [core_part, support_part] + kernel_libraries}

if get_option('io')
  io_sources = []
  foreach folder : ['shape', 'io', 'cli']
    subdir(folder)
  endforeach
  io_arguments = feature_macros + (get_option('fuzz') ? ['-fsanitize=fuzzer-no-link'] : [])
  io_part = static_library('io', io_sources,
    c_args: strict_warnings + io_arguments, cpp_args: cpp_arguments + io_arguments,
    dependencies: core_dependencies + io_dependencies, kwargs: part_options)
  libraries += {'brume-io': [io_part, support_part]}

  # Both libraries with their hidden symbols in reach, for the tests and benchmarks.
  internal_dependency = declare_dependency(link_with: [io_part, core_part, support_part, kernel_libraries],
    compile_args: feature_macros,
    include_directories: includes,
    dependencies: core_dependencies + io_dependencies)
endif

if get_option('python') or get_option('wheel')
  assert(get_option('io'), 'The Python module needs -Dio=true.')
  subdir('python')
endif
