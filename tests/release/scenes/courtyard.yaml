# The smallest scene for height fog: a floor, four walls and a pillar, with mist up to 2 m.
camera:
  position: [0, 4, 10] # on top of the near wall
  look_at: [0, 2.2367302, 0] # 10 degrees down
  fov: 60
  near: 0.3
  far: 1000
lights:
  sun: {direction: [-0.8, 0.3, 0.45], color: "#ffd0a0", intensity: 0.8}
sky: {zenith: "#44508c", horizon: "#d8a8b4", ground: "#764f7b"}
fog:
  height: {min: 0, max: 2, color: [0.461, 0.311, 0.481]}

objects:
  - {shape: plane, scale: 20}
  - {shape: box, position: [-10, 2, 0], scale: [1, 4, 20]}
  - {shape: box, position: [10, 2, 0], scale: [1, 4, 20]}
  - {shape: box, position: [0, 2, -10], scale: [20, 4, 1]}
  - {shape: box, position: [0, 2, 10], scale: [20, 4, 1]}
  - {shape: box, position: [0, 3, 0], rotation: [0, 45, 0], scale: [1, 6, 1], color: [0.651, 0.261, 0.137]}
