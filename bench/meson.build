executable('bench',
  'capture.c', 'features.c', 'growth.c', 'main.c', 'measure.c', 'peer.c', 'peer_passes.c',
  'peer_scene.c', 'props.c', 'rival.c', 'shafts.c', 'speed.c', 'workload.c',
  c_args: strict_warnings + ['-DSCENES_FOLDER="@0@"'.format(meson.project_source_root() / 'scenes')],
  link_args: ['-Wl,--wrap=brume_mesh_create', '-Wl,--wrap=brume_texture_create'],
  dependencies: [internal_dependency, dependency('egl'), dependency('opengl')])
