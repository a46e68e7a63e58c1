# Rendered from Espalier's stage graph, and rewritten by `espalier run`. Settings are in params.yaml.
stages:
  fingerprint:
    cmd: espalier stage fingerprint
    outs:
    - outputs/code
    always_changed: true
  snapshot:
    cmd: espalier stage snapshot
    deps:
    - outputs/code/snapshot
    params:
    - data
    - variants
    - recipes
    - weights
    - profiles
    - warm_start
    outs:
    - outputs/source_digest
    - outputs/outside
    - outputs/device_profiles
    always_changed: true
  ingest:
    cmd: espalier stage ingest
    deps:
    - outputs/code/ingest
    - outputs/source_digest
    params:
    - data
    outs:
    - outputs/tables
    - store/photos:
        persist: true
  split:
    cmd: espalier stage split
    deps:
    - outputs/code/split
    - outputs/tables
    - store/photos
    params:
    - split
    outs:
    - outputs/version
    - outputs/train_set
    - outputs/val_set
    - outputs/test_set
    - store/history:
        persist: true
  validate:
    cmd: espalier stage validate
    deps:
    - outputs/code/validate
    - outputs/tables
    - store/history
    - outputs/version
    params:
    - checks
    - model
    outs:
    - outputs/validation
    - outputs/approval
  augment:
    cmd: espalier stage augment
    deps:
    - outputs/code/augment
    - store/photos
    - outputs/train_set
    - outputs/approval
    params:
    - augment
    - model
    outs:
    - outputs/extra_set
    - outputs/preview
  propose:
    cmd: espalier stage propose
    deps:
    - outputs/code/propose
    - outputs/outside
    - store/photos
    - outputs/train_set
    - outputs/approval
    - outputs/extra_set
    params:
    - search
    - budget
    - select
    - recipes
    - model
    - latency_ms
    outs:
    - outputs/proposals
    - outputs/baseline_course
  baseline:
    cmd: espalier stage baseline
    deps:
    - outputs/code/baseline
    - outputs/baseline_course
    - store/photos
    - outputs/train_set
    - outputs/extra_set
    - outputs/val_set
    params:
    - train
    - augment
    outs:
    - outputs/baseline_model
  screen:
    cmd: espalier stage screen
    deps:
    - outputs/code/screen
    - outputs/proposals
    - store/photos
    - outputs/train_set
    - outputs/extra_set
    - outputs/val_set
    params:
    - train
    - augment
    - search
    - budget
    outs:
    - outputs/shortlist
  plan:
    foreach: ${recipes}
    do:
      cmd: espalier stage plan ${item}
      deps:
      - outputs/code/plan
      - outputs/outside
      - outputs/shortlist
      - outputs/baseline_course
      - outputs/baseline_model
      - store/history
      - outputs/version
      - store/photos
      - outputs/train_set
      - outputs/approval
      params:
      - model
      - variants
      - compress
      - budget
      - latency_ms
      outs:
      - outputs/slots/${item}/train_course
      - outputs/slots/${item}/teacher_course
      - outputs/slots/${item}/distil_course
      - outputs/slots/${item}/sparsify_course
      - outputs/slots/${item}/prune_course
      - outputs/slots/${item}/redistil_course
  train:
    foreach: ${recipes}
    do:
      cmd: espalier stage train ${item}
      deps:
      - outputs/code/train
      - outputs/slots/${item}/train_course
      - store/photos
      - outputs/train_set
      - outputs/extra_set
      - outputs/val_set
      params:
      - train
      - augment
      outs:
      - outputs/slots/${item}/trained
  teacher:
    foreach: ${recipes}
    do:
      cmd: espalier stage teacher ${item}
      deps:
      - outputs/code/teacher
      - outputs/slots/${item}/teacher_course
      - store/photos
      - outputs/train_set
      - outputs/extra_set
      - outputs/val_set
      params:
      - train
      - augment
      outs:
      - outputs/slots/${item}/teachers
  distil:
    foreach: ${recipes}
    do:
      cmd: espalier stage distil ${item}
      deps:
      - outputs/code/distil
      - outputs/slots/${item}/distil_course
      - outputs/slots/${item}/teachers
      - outputs/slots/${item}/trained
      - store/photos
      - outputs/train_set
      - outputs/extra_set
      - outputs/val_set
      params:
      - train
      - augment
      outs:
      - outputs/slots/${item}/distilled
  sparsify:
    foreach: ${recipes}
    do:
      cmd: espalier stage sparsify ${item}
      deps:
      - outputs/code/sparsify
      - outputs/slots/${item}/sparsify_course
      - outputs/slots/${item}/trained
      - outputs/slots/${item}/distilled
      - store/photos
      - outputs/train_set
      - outputs/extra_set
      - outputs/val_set
      params:
      - train
      - augment
      outs:
      - outputs/slots/${item}/sparse
  prune:
    foreach: ${recipes}
    do:
      cmd: espalier stage prune ${item}
      deps:
      - outputs/code/prune
      - outputs/slots/${item}/prune_course
      - outputs/slots/${item}/sparse
      - store/photos
      - outputs/train_set
      - outputs/extra_set
      - outputs/val_set
      params:
      - train
      - augment
      outs:
      - outputs/slots/${item}/pruned
  redistil:
    foreach: ${recipes}
    do:
      cmd: espalier stage redistil ${item}
      deps:
      - outputs/code/redistil
      - outputs/slots/${item}/redistil_course
      - outputs/slots/${item}/teachers
      - outputs/slots/${item}/trained
      - outputs/slots/${item}/distilled
      - outputs/slots/${item}/pruned
      - store/photos
      - outputs/train_set
      - outputs/extra_set
      - outputs/val_set
      params:
      - train
      - augment
      outs:
      - outputs/slots/${item}/redistilled
  export:
    foreach: ${recipes}
    do:
      cmd: espalier stage export ${item}
      deps:
      - outputs/code/export
      - outputs/slots/${item}/train_course
      - outputs/slots/${item}/trained
      - outputs/slots/${item}/distilled
      - outputs/slots/${item}/pruned
      - outputs/slots/${item}/redistilled
      - store/photos
      - outputs/val_set
      params:
      - runtimes
      outs:
      - outputs/slots/${item}/exported
  quantise:
    foreach: ${recipes}
    do:
      cmd: espalier stage quantise ${item}
      deps:
      - outputs/code/quantise
      - outputs/slots/${item}/exported
      - store/photos
      - outputs/train_set
      - outputs/val_set
      params:
      - int8
      outs:
      - outputs/slots/${item}/quantised
  evaluate:
    foreach: ${recipes}
    do:
      cmd: espalier stage evaluate ${item}
      deps:
      - outputs/code/evaluate
      - outputs/slots/${item}/exported
      - outputs/slots/${item}/quantised
      - store/photos
      - outputs/train_set
      - outputs/val_set
      params:
      - thresholds
      outs:
      - outputs/slots/${item}/scored
  measure:
    cmd: espalier stage measure
    deps:
    - outputs/code/measure
    - outputs/slots
    - store/photos
    - outputs/train_set
    outs:
    - outputs/latency
    - outputs/candidates
  select:
    cmd: espalier stage select
    deps:
    - outputs/code/select
    - outputs/version
    - outputs/device_profiles
    - outputs/shortlist
    - outputs/slots
    - outputs/latency
    params:
    - select
    - latency_ms
    - profiles
    - data
    - split
    - variants
    - recipes
    - weights
    - warm_start
    - search
    - budget
    - model
    - augment
    - train
    - compress
    - int8
    - thresholds
    outs:
    - outputs/winner
metrics:
- outputs/winner/metrics.json
plots:
- outputs/winner/curves/val/map50.tsv:
    x: step
    y: map50
- outputs/winner/curves/val/map50_95.tsv:
    x: step
    y: map50_95
- outputs/winner/curves/train/box_loss.tsv:
    x: step
    y: box_loss
- outputs/winner/curves/train/class_loss.tsv:
    x: step
    y: class_loss
