# Checks that need a main of their own. Under the sanitizers they also find leaks and races.
documents = files('everything.yaml', '../fuzz/seeds/gltf/figure.gltf', '../fuzz/seeds/gltf/materials.glb',
  '../fuzz/seeds/gltf/meshopt.gltf', '../fuzz/seeds/gltf/scene.gltf')

exercises = files('exercise.c', 'exercise_files.c')

fallible = ['malloc', 'calloc', 'realloc', 'aligned_alloc', 'strdup', 'strndup', 'asprintf', 'vasprintf',
            'open_memstream', 'pthread_create']
if host_machine.system() != 'darwin' # Apple's linker cannot wrap a function
  failures = executable('failures', 'failures.c', exercises,
    link_args: '-Wl,--wrap=' + ',--wrap='.join(fallible),
    dependencies: internal_dependency)
  test('failures', failures, args: documents, workdir: meson.current_build_dir(), timeout: 600)
endif

threads = executable('threads', 'threads.c', exercises, dependencies: internal_dependency)
test('threads', threads, args: documents, workdir: meson.current_build_dir(), timeout: 600)

executable('picture_hash', 'picture_hash.c', 'exercise.c', dependencies: internal_dependency)
