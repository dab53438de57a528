# A city across a bay, under a sky that runs from orange to blue. The fog takes its colour from the sky.
# To see one flat colour fail, add:  --set 'fog.distance.color=#f5a070'
camera: {position: [0, 30, 1750], look_at: [0, 200, 0], fov: 40}
lights:
  sun: {direction: [-0.42, 0.19, -1], color: "#ffa860", intensity: 3}
sky:
  zenith: "#1c3a80"
  horizon: "#7088c8"
  ground: "#16244c"
  glow: [1.12, 0.72, 0.42]
  glow_width: 20
fog:
  distance: {start: 650, end: 2700, metric: radial, blur: 2}

objects:
  - &city
    terrain: {size: [5000, 1900], height: 0, resolution: 8, colors: {low: "#30343c"}}
    scatter:
      - count: 4000
        scale: [0.3, 1.2]
        object: {shape: box, color: "#505668", position: [0, 15, 0], scale: [26, 30, 20]}
      - count: 700
        seed: 2
        z: [-950, 750]
        scale: [0.4, 1.3]
        clumping: 0.8
        clump_size: 350
        object: {shape: box, color: "#5a6478", roughness: 0.5, position: [0, 80, 0], scale: [44, 160, 30]}
      - count: 130
        seed: 3
        z: [-950, 650]
        scale: [0.5, 1.35]
        object:
          color: "#5a6478"
          roughness: 0.5
          group:
            - {shape: box, position: [0, 120, 0], scale: [42, 240, 42]}
            - {shape: box, position: [0, 265, 0], scale: [30, 50, 30]}
            - {shape: box, position: [0, 300, 0], scale: [16, 20, 16]}
            - {shape: cone, segments: 4, position: [0, 340, 0], scale: [5, 60, 5]}
  # Its reflection is an upside-down copy, seen through the water.
  - {<<: *city, scale: [1, -1, 1]}
  - {shape: plane, position: [0, -1, 0], scale: 20000, color: "#10204040", unlit: true}
