# Passes with depth of field and true sky visibility, in a world with +Z up, under a sky's own sun.
up: z
image: {passes: 8}
camera:
  matrix: [[1, 0, 0, 0], [0, -0.28, 0.96, -7], [0, -0.96, -0.28, 3], [0, 0, 0, 1]]
  axes: opencv
  fov: 40
  aperture: 0.3
  focus: 7
sky: {image: panorama.png, backdrop: {blur: 10}}
lights: {sun: {direction: sky, angle: 3}, occlusion: {radius: 100}}
objects:
  - {shape: plane, scale: 12, texture: tiles.png}
  - {shape: box, position: [-1.5, -3.5, 0.5], color: "#d04030"}
  - {shape: sphere, segments: 16, position: [0, 0, 1], scale: 2, color: "#e0c040"}
  - {shape: cone, segments: 12, position: [3, 5, 1], scale: 2, color: "#3060d0"}
