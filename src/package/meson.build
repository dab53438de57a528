# The libraries as users get them: static and shared, for pkg-config, CMake and meson.

# A sealed static library is one object with only the API global, so none of its names can clash with a user's.
# Apple's linker seals an object as it joins it. ELF takes an objcopy, and with none the archive is a plain one.
is_apple = host_machine.system() == 'darwin'
objcopy = find_program('objcopy', 'llvm-objcopy', required: false)
seals = is_apple ? cc.get_linker_id() == 'ld64' : objcopy.found()
summary('Sealed static libraries', seals, bool_yn: true)
linker = cc.get_linker_id() == 'ld.lld' ? ['-fuse-ld=lld'] : []

contents = {}
foreach name, parts : libraries
  objects = []
  foreach part : parts
    objects += part.extract_all_objects(recursive: false)
  endforeach
  if seals
    object = custom_target(input: objects, output: name + '-joined.o',
      command: [cc.cmd_array(), linker, '-r', '-nostdlib', '-o', '@OUTPUT@', '@INPUT@'])
    if not is_apple
      # C++ puts inline functions in groups, which a linker would drop for a user's copies, now out of our reach.
      object = custom_target(input: object, output: name + '.o',
        command: [objcopy, '--remove-section=.group', '--wildcard', '--keep-global-symbol=brume_*',
                  '@INPUT@', '@OUTPUT@'])
    endif
    contents += {name: {'sources': object}}
  else
    contents += {name: {'objects': objects}}
  endif
endforeach

# Hidden visibility does not reach the templates of the C++ library.
exports = is_apple ? [] : ['-Wl,--version-script=' + meson.current_source_dir() / 'exports.map']
shared_options = {'version': meson.project_version(), 'soversion': 0, 'link_args': exports, 'install': true}
pkgconfig = import('pkgconfig')
is_static = get_option('default_library') == 'static'
public_headers = include_directories('../../include')

static_core = static_library('brume', dependencies: core_dependencies, install: true, kwargs: contents['brume'])
shared_core = shared_library('brume', link_whole: libraries['brume'],
  dependencies: core_dependencies, kwargs: shared_options)
pkgconfig.generate(shared_core, description: 'Renders 3D scenes and fog on the CPU',
  libraries_private: core_libraries)
meson.override_dependency('brume', declare_dependency(include_directories: public_headers,
  link_with: is_static ? static_core : shared_core))

if get_option('io')
  static_io = static_library('brume-io',
    link_with: static_core, dependencies: io_dependencies, install: true, kwargs: contents['brume-io'])
  shared_io = shared_library('brume-io', link_whole: libraries['brume-io'], link_with: shared_core,
    dependencies: core_dependencies + io_dependencies, install_rpath: is_apple ? '@loader_path' : '$ORIGIN',
    kwargs: shared_options)
  pkgconfig.generate(shared_io, description: 'Scene files, models and images for Brume', requires: shared_core,
    libraries_private: io_dependencies)
  meson.override_dependency('brume-io', declare_dependency(include_directories: public_headers,
    link_with: is_static ? [static_io, static_core] : [shared_io, shared_core]))
endif

foreach name : ['brume-config', 'brume-config-version']
  configure_file(input: name + '.cmake.in', output: name + '.cmake', format: 'cmake@',
    configuration: {
      'VERSION': meson.project_version(),
      'LIBDIR': get_option('prefix') / get_option('libdir'),
      'INCLUDEDIR': get_option('prefix') / get_option('includedir'),
      'SUFFIX': is_apple ? '0.dylib' : 'so.0',
      'HAS_IO': get_option('io').to_string(),
    },
    install_dir: get_option('libdir') / 'cmake/brume')
endforeach
