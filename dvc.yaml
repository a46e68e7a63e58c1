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
    - weights
    outs:
    - outputs/source_digest
    - outputs/starting_weights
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
      - outputs/starting_weights
      - store/photos
      - outputs/train_set
      - outputs/approval
      params:
      - model
      outs:
      - outputs/slots/${item}/spec
  train:
    foreach: ${recipes}
    do:
      cmd: espalier stage train ${item}
      deps:
      - outputs/code/train
      - outputs/slots/${item}/spec
      - store/photos
      - outputs/train_set
      - outputs/extra_set
      - outputs/val_set
      params:
      - train
      - augment
      outs:
      - outputs/slots/${item}/checkpoint
      - outputs/slots/${item}/curves
  export:
    foreach: ${recipes}
    do:
      cmd: espalier stage export ${item}
      deps:
      - outputs/code/export
      - outputs/slots/${item}/spec
      - outputs/slots/${item}/checkpoint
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
    - recipes
    - weights
    - model
    - augment
    - train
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
