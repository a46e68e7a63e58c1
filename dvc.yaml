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
    outs:
    - outputs/source_digest
    - outputs/outside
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
  plan:
    foreach: ${recipes}
    do:
      cmd: espalier stage plan ${item}
      deps:
      - outputs/code/plan
      - outputs/outside
      - store/history
      - outputs/version
      - store/photos
      - outputs/train_set
      - outputs/approval
      params:
      - model
      - variants
      - compress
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
      outs:
      - outputs/slots/${item}/exported
  measure:
    foreach: ${recipes}
    do:
      cmd: espalier stage measure ${item}
      deps:
      - outputs/code/measure
      - outputs/slots/${item}/exported
      - store/photos
      - outputs/val_set
      outs:
      - outputs/slots/${item}/latency
  evaluate:
    foreach: ${recipes}
    do:
      cmd: espalier stage evaluate ${item}
      deps:
      - outputs/code/evaluate
      - outputs/slots/${item}/exported
      - store/photos
      - outputs/val_set
      outs:
      - outputs/slots/${item}/scores
  select:
    cmd: espalier stage select
    deps:
    - outputs/code/select
    - store/photos
    - outputs/train_set
    - outputs/version
    - outputs/slots
    params:
    - select
    - data
    - split
    - variants
    - recipes
    - weights
    - model
    - augment
    - train
    - compress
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
