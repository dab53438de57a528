# The folders below may add to io_sources and io_dependencies.
io_dependencies = []
foreach name : ['yaml-0.1', 'jansson', 'libdeflate', 'libjpeg', 'spng', 'libexif', 'nettle', 'liburiparser']
  io_dependencies += dependency(name, include_type: 'system',
    not_found_message: 'To build the core library alone, pass -Dio=false.')
endforeach
io_dependencies += cc.find_library('meshoptimizer', has_headers: 'meshoptimizer.h')

# Only stb's headers are used. Where a system packages them, it may be in a folder of their own.
stb = dependency('stb', include_type: 'system', required: false).partial_dependency(compile_args: true)
cc.has_header('stb_image_write.h', dependencies: stb, required: true)
io_dependencies += stb

features = {}
feature_macros = []
foreach feature, names : {'3mf': ['minizip', 'expat'], 'assimp': ['assimp'], 'draco': ['draco'], 'exr': ['OpenEXR'],
                          'webp': ['libwebp']}
  found = []
  foreach name : names
    library = dependency(name, include_type: 'system', required: get_option(feature))
    found += library.found() ? library : []
  endforeach
  features += {feature: found.length() == names.length()}
  if features[feature]
    io_dependencies += found
    feature_macros += '-DHAVE_' + feature.to_upper()
  endif
endforeach
summary(features, bool_yn: true, section: 'Optional formats')

# These two have only a C++ interface for what we need. All else is C, and is linked as C.
cpp_arguments = []
if features['draco'] or features['exr']
  add_languages('cpp', native: false)
  cpp = meson.get_compiler('cpp')
  io_dependencies += cpp.find_library(cpp.has_header_symbol('cstddef', '_LIBCPP_VERSION') ? 'c++' : 'stdc++')
  cpp_arguments = ['-std=c++17', '-Wconversion', '-Wshadow'] + cpp.get_supported_arguments('-fno-gnu-unique')
endif

io_sources += files(
  'file.c',
  'file_write.c',
)

foreach folder : ['image', 'model', 'document']
  subdir(folder)
endforeach
