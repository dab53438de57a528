fuzzers = []
foreach name : ['scene', 'gltf', 'npy', 'pfm', 'hdr', 'exr']
  fuzzers += executable(name, name + '.c', link_args: '-fsanitize=fuzzer', dependencies: internal_dependency)
endforeach
alias_target('fuzzers', fuzzers)
