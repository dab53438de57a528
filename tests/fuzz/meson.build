foreach name : fuzz_targets
  fuzzer = executable(name, name + '.c', link_args: '-fsanitize=fuzzer', dependencies: internal_dependency)
  test('fuzz-' + name, find_program('run'), args: [fuzzer, '-seed=1', '-runs=5000', '-max_total_time=8'],
    timeout: 600)
endforeach
