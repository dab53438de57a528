foreach name : ['scene', 'gltf', 'npy', 'pfm', 'hdr', 'exr']
  if import('fs').exists(name + '.c')
    executable(name, name + '.c', link_args: '-fsanitize=fuzzer', dependencies: internal_dependency)
  endif
endforeach
