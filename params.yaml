data:
  source: data/raw
  classes: {}
  unlabelled: leave_out
split:
  val: 0.15
  test: 0.15
  group_pattern: null
  find_copies: true
  supplied: mend
  ledger: main
  seed: 0
checks:
  max_lost: 0.2
  min_class_boxes: 3
  max_imbalance: 50.0
  max_tiny: 0.2
  min_sharpness: 0.1
  min_brightness: 0.04
  max_brightness: 0.94
  max_drift: 0.4
  strict: false
variants: {}
recipes:
- yolo11n
weights: {}
model:
  size: 320
  tile: null
  tile_overlap: 0.2
  iou: 0.6
augment:
  balance: 0.1
  paste: 0.0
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
  epochs: null
  batch: null
  optimiser: null
  learning_rate: null
  momentum: null
  weight_decay: null
  mosaic_until: null
  steps: null
  patience: 10
  seed: 0
  device: auto
  precision: auto
  threads: null
  processes: 1
  capture: true
  compile: null
compress:
  length: null
  control: false
resume:
  folder: outputs/resume
  seconds: 60.0
select:
  margin: 0.01
gate:
  min_map50: 0.25
  margin: 0.01
  min_speedup: 0.1
registry:
  folder: registry
  model: detector
