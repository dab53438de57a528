# The sun through slats and uneven fog, which also shades itself.
image: {bloom: {}, tonemap: agx}
camera: {position: [1, 1.7, 9], look_at: [0, 2.5, 0], fov: 50}
sky: {color: "#20283a"}
lights: {sun: {direction: [-0.5, 0.6, -0.6], color: "#ffe0b0", intensity: 2}, ambient: 0.05}
fog:
  atmosphere:
    visibility: 60
    falloff: 0.1
    scattering: {anisotropy: 0.6, shadowing: 0.5, reach: 30}
    noise: {size: 6, wind: [1, 0, 0]}
objects:
  - {shape: plane, scale: 60, color: "#807868"}
  - &slat {shape: box, position: [-6, 4, -3], scale: [1.6, 8, 0.3], color: "#604830"}
  - {<<: *slat, position: [-3, 4, -3]}
  - {<<: *slat, position: [0, 4, -3]}
  - {shape: sphere, segments: 12, position: [2, 1, 2], scale: 2, color: "#40a0ff80"}
