# Checks that need a main of their own. Under the sanitizers they also find leaks and races.
documents = files('everything.yaml', '../fuzz/seeds/gltf/figure.gltf', '../fuzz/seeds/gltf/materials.glb',
  '../fuzz/seeds/gltf/meshopt.gltf', '../fuzz/seeds/gltf/scene.gltf')

fallible = ['malloc', 'calloc', 'realloc', 'aligned_alloc', 'strdup', 'strndup', 'asprintf', 'vasprintf',
            'open_memstream', 'pthread_create']
failures = executable('failures', 'failures.c', 'exercise.c',
  link_args: '-Wl,--wrap=' + ',--wrap='.join(fallible),
  dependencies: internal_dependency)
test('failures', failures, args: documents, workdir: meson.current_build_dir(), timeout: 600)

threads = executable('threads', 'threads.c', 'exercise.c', dependencies: internal_dependency)
test('threads', threads, args: documents, workdir: meson.current_build_dir(), timeout: 600)
