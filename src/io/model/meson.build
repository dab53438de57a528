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
  'gltf/extensions.c',
  'gltf/fields.c',
  'gltf/gltf.c',
  'gltf/maps.c',
  'gltf/materials.c',
  'gltf/meshes.c',
  'gltf/meshopt.c',
  'gltf/nodes.c',
  'material.c',
  'model.c',
  'obj/mtl.c',
  'obj/mtl_material.c',
  'obj/obj.c',
  'obj/statement.c',
  'phong.c',
  'ply/header.c',
  'ply/ply.c',
  'ply/rows.c',
  'polygons/convert.c',
  'polygons/groups.c',
  'polygons/polygons.c',
  'polygons/smoothing.c',
  'polygons/triangulate.c',
  'polygons/twins.c',
  'pose.c',
  'proportions.c',
  'recipe.c',
  'search.c',
  'solids.c',
  'stl/stl.c',
  'stream.c',
  'tangents.c',
  'text.c',
  'textures.c',
)

if features['draco']
  io_sources += files(
    'gltf/draco.c',
    'gltf/draco_library.cpp',
  )
endif

if features['3mf']
  io_sources += files(
    '3mf/3mf.c',
    '3mf/attributes.c',
    '3mf/package.c',
    '3mf/resources.c',
  )
else
  io_sources += files('3mf/absent.c')
endif

if features['assimp']
  io_sources += files(
    'assimp/collada.c',
    'assimp/fbx.c',
    'assimp/hidden.c',
    'assimp/import.c',
    'assimp/materials.c',
    'assimp/scene.c',
  )
else
  io_sources += files('assimp/absent.c')
endif
