# A mirror with waves, occlusion, a wide sun, a normal map, a sail lit from behind, and simpler meshes.
image: {detail: 0.5}
camera: {position: [0, 2, 10], look_at: [0, 1, 0], fov: 40}
lights: {sun: {direction: [0.5, 0.5, -0.6], angle: 4}, occlusion: {radius: 1.5}}
fog: {atmosphere: {visibility: 150}}
objects:
  - {shape: plane, scale: 200, color: "#102028", roughness: 0.05, reflect: true, waves: {height: 0.02, length: 1.5}}
  - {shape: box, position: [-2, 0.1, 0], scale: [5, 0.4, 4], color: "#c0b090"}
  - {shape: sphere, position: [-3, 1.2, 0], scale: 1.8, color: "#d05030", roughness: 0.4, normal_map: bumps.png, texture_repeat: 4}
  - {shape: conifer, position: [-1, 1.8, -1], scale: 3}
  - {shape: plane, position: [3, 1.8, 0], rotation: [90, 0, 20], scale: 2.5, color: "#908060", double_sided: true,
     translucency: 0.6}
