# Builds the examples against an installed Brume, or against a copy in subprojects/brume.
project('brume-examples', 'c', default_options: ['buildtype=release'])

executable('fog_buffers', 'fog_buffers.c', dependencies: dependency('brume', fallback: 'brume'))
executable('render_scene', 'render_scene.c', dependencies: dependency('brume-io', fallback: 'brume'))
