# This folder's twin in the build is the whole package, so the tests import it from there.
package_files = ['__init__.py', '_arrays.py', '_core.pyi', '_document.py', '_fog.py', '_mesh.py', '_render.py',
                 'py.typed']
foreach name : package_files
  configure_file(input: name, output: name, copy: true)
endforeach

# It holds both libraries, and shows no symbol of theirs to another copy in the process.
python_module = python.extension_module('_core', python_sources,
  c_args: strict_warnings,
  link_args: cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
  dependencies: [internal_dependency, python.dependency(include_type: 'system')],
  subdir: 'brume',
  install: get_option('wheel'))
alias_target('python', python_module)

if get_option('wheel')
  python.install_sources(package_files, subdir: 'brume', pure: false)
endif
