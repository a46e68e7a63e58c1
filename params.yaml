data:
  source: data/raw
  unlabelled: leave_out
split:
  val: 0.15
  test: 0.15
  group_pattern: null
  supplied: mend
  ledger: main
  seed: 0
checks:
  max_lost: 0.1
  min_photos: 10
recipes:
- yolo11n
weights: {}
model:
  size: 320
  iou: 0.6
augment:
  mosaic: 1.0
  zoom: 0.5
  shift: 0.1
  mirror: true
  top_down: false
  colour_critical: false
  hue: null
  saturation: null
  brightness: null
train:
  steps: null
  epochs: null
  batch: 16
  learning_rate: 0.002
  weight_decay: 0.025
  patience: 10
  seed: 0
  device: auto
  precision: auto
  threads: null
select:
  margin: 0.01
gate:
  min_map50: 0.25
  margin: 0.01
  min_speedup: 0.1
registry:
  folder: registry
  model: detector
