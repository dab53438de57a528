io_sources += files(
  'animation.c',
  'build.c',
  'choice.c',
  'deform.c',
  'draft.c',
  'folder.c',
  'formats.c',
  'geometry.c',
  'gltf/accessors.c',
  'gltf/animations.c',
  'gltf/attachments.c',
  'gltf/buffers.c',
  'gltf/fields.c',
  'gltf/gltf.c',
  'gltf/materials.c',
  'gltf/meshes.c',
  'gltf/meshopt.c',
  'gltf/nodes.c',
  'model.c',
  'pose.c',
  'proportions.c',
  'solids.c',
  'stream.c',
  'text.c',
  'textures.c',
)

if features['assimp']
  io_sources += files(
    'assimp/draco.c',
    'assimp/import.c',
    'assimp/materials.c',
    'assimp/scene.c',
    'assimp/truncation.c',
  )
else
  io_sources += files('assimp/absent.c')
endif
