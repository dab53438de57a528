# Magnified, minified, unfiltered and masked textures and a lightmap, on a floor that the near plane clips.
shading: lambert
camera: {position: [0, 1, 4], look_at: [0, 0.8, 0], fov: 50}
lights: {sun: {shadows: false}, ambient: [0.4, 0.3, 0.2]}
sky: {color: "#405060"}
objects:
  - {shape: plane, scale: 60, rotation: [0, 20, 0], texture: tiles.png, texture_repeat: [30, 20]}
  - {shape: box, position: [-2, 0.8, 0], rotation: [0, 25, 0], scale: 1.4, texture: tiles.png, texture_filter: nearest}
  - {shape: plane, position: [0, 1.2, 0.5], rotation: [90, 0, 0], scale: 1.6, texture: disc.png, unlit: true}
  - {shape: box, position: [2, 0.8, 0], scale: [-1.4, 1.4, 1.4], lightmap: {image: tiles.png, intensity: 1.3}}
