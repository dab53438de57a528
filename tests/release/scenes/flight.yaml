# An eight-second flight down a winter valley and into a bank of mist.
#   brume render flight.yaml -o flight%03d.png --frames all
image: {size: [1280, 720]}
camera:
  fov: 45
  ease: true
  path:
    - {time: 0, position: [60, 260, 1100], look_at: [0, 130, 0]}
    - {time: 4, position: [20, 130, 600], look_at: [0, 80, -300]}
    - {time: 8, position: [-40, 48, 60], look_at: [-80, 30, -600]}
lights:
  sun: {direction: [1, 0.36, -0.25], color: "#ffdca0", intensity: 1.1}
sky: {zenith: "#3468b8", horizon: "#d0dcec", ground: "#b0c0dc", horizon_width: 10}
fog:
  distance: {start: 300, end: 3000, metric: radial}
  height: {min: 15, max: 75, color: "#dde4f2"}

# As the camera nears this box, the mist sinks to the ground and the air turns white.
volumes:
  - box: {center: [0, 0, 0], size: [600, 120, 400]}
    blend_distance: 350
    fog:
      atmosphere: {visibility: 1100, falloff: 0.004, color: "#dde4f2"}
      height: {min: 0, max: 40}

objects:
  - terrain:
      seed: 5
      size: [3000, 4000]
      height: 480
      resolution: 560
      feature_size: 600
      valley_depth: 0.9
      valley_width: 1000
      snow_line: 0
      colors: {rock: "#64646c"}
    scatter:
      - count: 12000
        x: [-600, 600]
        z: [-900, 1000]
        height: [0, 170]
        slope: [0, 45]
        scale: [0.5, 1.3]
        clumping: 0.6
        color_variation: 0.5
        object: {shape: conifer, segments: 7, color: "#4c7060", roughness: 1, scale: [10, 20, 10], position: [0, 8, 0]}
