# A little of each thing that allocates or runs in parallel.
camera:
  look_at: [0, 2, 0]
  path:
    - {time: 0, position: [0, 12, 30]}
    - {time: 1, position: [8, 10, 28]}
sky: {color: "#8899bb"}
lights:
  lamps: [{position: [0, 9, 5]}]
objects:
  - terrain: {size: 40, height: 4, resolution: 8, feature_size: 20}
    scatter:
      - {count: 5, color_variation: 0.5, object: {shape: conifer, segments: 3, scale: 4}}
  - group:
      - &ball {shape: sphere, segments: 8, position: [0, 6, 0], scale: 3, color: "#ff000080"}
      - {<<: *ball, position: [4, 6, 0], texture: ../fuzz/seeds/hdr/runs.hdr}
fog:
  distance: {end: 90, cubemap_size: 4}
  atmosphere: {}
volumes:
  - {sphere: {radius: 50}, fog: {height: {max: 3}}}
