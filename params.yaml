data:
  source: data/raw
split: {}
checks: {}
variants: {}
recipes:
- baseline
- finalist-1
- finalist-2
- champion
latency_ms: null
profiles: {}
search: {}
budget: {}
warm_start: null
weights: {}
model:
  size: null
augment: {}
train:
  epochs: null
  batch: null
  learning_rate: null
  steps: null
compress: {}
resume: {}
runtimes:
- onnxruntime
- openvino
- ncnn
int8: {}
thresholds: {}
select: {}
gate: {}
registry: {}
report: {}
fleet: {}
cluster: {}
