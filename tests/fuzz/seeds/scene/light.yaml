up: z
studio: {floor: true}
image: {passes: 2, bloom: {}, tonemap: agx, detail: 0.5, depth_at: center}
camera: {matrix: [[1, 0, 0, 0], [0, 0, 1, -6], [0, -1, 0, 1]], axes: opencv, aperture: 0.1, focus: 6}
sky: {backdrop: {blur: 5}}
lights:
  sun: {angle: 2}
  occlusion: {radius: 1}
  lamps: [{position: [0, 0, 3], radius: 0.1, shadows: true}]
objects:
  - {shape: plane, scale: 20, reflect: true, waves: {height: 0.1, length: 2, wind: [1, 0, 0]}}
  - {shape: box, id: 7, translucency: 0.5, matrix: [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 1], [0, 0, 0, 1]]}
fog:
  atmosphere:
    blur: 20
    scattering: {sun: 1, lamps: 1, anisotropy: 0.5, shadowing: 0.5, reach: 100}
    noise: {amount: 0.7, size: 20, wind: [1, 0, 0], seed: 1}
    bodies:
      - {box: {center: [0, 2, 1], size: [6, 4, 2]}, rotation: [0, 0, 30], density: 0.2, edge: 1, noise: {}}
      - {sphere: {radius: 2}, density: -0.05, color: "#fee"}
