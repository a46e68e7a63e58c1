# PIPELINE DEFINITION
# Name: espalier
# Description: From labelled photos to a detector on the fleet
# Inputs:
#    afresh: bool [Default: False]
#    augment: str [Default: '{"balance": 0.1, "paste": 0.0, "mosaic": 1.0, "zoom": null, "shift": 0.1, "mirror": true, "top_down": false, "colour_critical": false, "hue": null, "saturation": null, "brightness": null}']
#    budget: str [Default: '{"seconds": null, "steps": {}, "finalists": 2, "screens": true}']
#    checks: str [Default: '{"max_lost": 0.2, "min_class_boxes": 3, "max_imbalance": 50.0, "max_tiny": 0.2, "min_sharpness": 0.1, "min_brightness": 0.04, "max_brightness": 0.94, "max_drift": 0.4, "strict": false}']
#    compress: str [Default: '{"length": null, "control": false}']
#    data: str [Default: '{"source": "data/raw", "classes": {}, "unlabelled": "leave_out"}']
#    fleet: str [Default: '{"groups": [], "waves": [0.02, 0.25, 1.0], "soak_seconds": 1800.0, "patience_seconds": 1800.0, "min_frames": 100, "min_objects": 10, "tolerance": 0.05, "max_latency_ms": null, "url": null}']
#    gate: str [Default: '{"min_map50": 0.25, "margin": 0.01, "min_speedup": 0.1, "class_drop": 0.2, "class_floors": {}, "min_class_boxes": 20, "min_groups": 8}']
#    int8: str [Default: '{"enabled": true, "max_loss": 0.01, "photos": 64}']
#    latency_ms: str [Default: 'null']
#    model: str [Default: '{"size": null, "tile": null, "tile_overlap": 0.2, "iou": 0.6}']
#    profiles: str [Default: '{}']
#    registry: str [Default: '{"store": "registry", "mlflow": null, "model": "detector"}']
#    report: str [Default: '{"heatmaps": true}']
#    resume: str [Default: '{"folder": "outputs/resume", "seconds": 60.0}']
#    runtimes: str [Default: '["onnxruntime", "openvino", "ncnn"]']
#    search: str [Default: '{"baseline": "yolo11n", "speedup": 6.0, "papers": null, "screen": 0.08}']
#    select: str [Default: '{"by": "speed", "margin": 0.01}']
#    split: str [Default: '{"val": 0.15, "test": 0.15, "group_pattern": null, "find_copies": true, "supplied": "mend", "ledger": "main", "seed": 0}']
#    store: str [Default: '']
#    thresholds: str [Default: '{"recall": null, "class_recall": {}}']
#    train: str [Default: '{"epochs": null, "batch": null, "optimiser": null, "learning_rate": null, "momentum": null, "weight_decay": null, "mosaic_until": null, "steps": null, "patience": 10, "seed": 0, "device": "auto", "precision": "auto", "threads": null, "processes": 1, "capture": true, "compile": null}']
#    warm_start: str [Default: 'null']
#    weights: str [Default: '{}']
components:
  comp-augment-stage:
    executorLabel: exec-augment-stage
    inputDefinitions:
      parameters:
        approval:
          parameterType: STRING
        augment:
          parameterType: STRING
        code:
          parameterType: STRING
        model:
          parameterType: STRING
        photos:
          parameterType: STRING
        store:
          parameterType: STRING
        train_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        extra_set:
          parameterType: STRING
        preview:
          parameterType: STRING
  comp-baseline-stage:
    executorLabel: exec-baseline-stage
    inputDefinitions:
      parameters:
        augment:
          parameterType: STRING
        baseline_course:
          parameterType: STRING
        code:
          parameterType: STRING
        extra_set:
          parameterType: STRING
        photos:
          parameterType: STRING
        resume:
          parameterType: STRING
        store:
          parameterType: STRING
        train:
          parameterType: STRING
        train_set:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        baseline_model:
          parameterType: STRING
  comp-begin-stage:
    executorLabel: exec-begin-stage
    inputDefinitions:
      parameters:
        afresh:
          parameterType: BOOLEAN
        augment:
          parameterType: STRING
        budget:
          parameterType: STRING
        checks:
          parameterType: STRING
        cluster:
          parameterType: STRING
        compress:
          parameterType: STRING
        data:
          parameterType: STRING
        fleet:
          parameterType: STRING
        gate:
          parameterType: STRING
        int8:
          parameterType: STRING
        latency_ms:
          parameterType: STRING
        model:
          parameterType: STRING
        profiles:
          parameterType: STRING
        recipes:
          parameterType: STRING
        registry:
          parameterType: STRING
        report:
          parameterType: STRING
        resume:
          parameterType: STRING
        run:
          parameterType: STRING
        runtimes:
          parameterType: STRING
        search:
          parameterType: STRING
        select:
          parameterType: STRING
        split:
          parameterType: STRING
        store:
          parameterType: STRING
        thresholds:
          parameterType: STRING
        train:
          parameterType: STRING
        variants:
          parameterType: STRING
        warm_start:
          parameterType: STRING
        weights:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: STRING
        champion:
          parameterType: STRING
        code:
          parameterType: STRING
        record:
          parameterType: STRING
  comp-condition-2:
    dag:
      tasks:
        augment-stage:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-augment-stage
          dependentTasks:
          - ingest-stage
          - split-stage
          - validate-stage
          inputs:
            parameters:
              approval:
                taskOutputParameter:
                  outputParameterKey: approval
                  producerTask: validate-stage
              augment:
                componentInputParameter: pipelinechannel--augment
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              model:
                componentInputParameter: pipelinechannel--model
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              store:
                componentInputParameter: pipelinechannel--store
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
          taskInfo:
            name: augment
        baseline-stage:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-baseline-stage
          dependentTasks:
          - augment-stage
          - ingest-stage
          - propose-stage
          - split-stage
          inputs:
            parameters:
              augment:
                componentInputParameter: pipelinechannel--augment
              baseline_course:
                taskOutputParameter:
                  outputParameterKey: baseline_course
                  producerTask: propose-stage
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              extra_set:
                taskOutputParameter:
                  outputParameterKey: extra_set
                  producerTask: augment-stage
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              resume:
                componentInputParameter: pipelinechannel--resume
              store:
                componentInputParameter: pipelinechannel--store
              train:
                componentInputParameter: pipelinechannel--train
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          retryPolicy:
            backoffDuration: 0s
            backoffFactor: 2.0
            backoffMaxDuration: 604800s
            maxRetryCount: 3
            policy: POLICY_ALWAYS
          taskInfo:
            name: baseline
        distil-stage:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-distil-stage
          dependentTasks:
          - augment-stage
          - ingest-stage
          - plan-stage-2
          - split-stage
          - train-stage-2
          inputs:
            parameters:
              augment:
                componentInputParameter: pipelinechannel--augment
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              distil_course:
                taskOutputParameter:
                  outputParameterKey: distil_course
                  producerTask: plan-stage-2
              extra_set:
                taskOutputParameter:
                  outputParameterKey: extra_set
                  producerTask: augment-stage
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              resume:
                componentInputParameter: pipelinechannel--resume
              slot:
                runtimeValue:
                  constant: finalist-1
              store:
                componentInputParameter: pipelinechannel--store
              teachers:
                runtimeValue:
                  constant: skipped
              train:
                componentInputParameter: pipelinechannel--train
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              trained:
                taskOutputParameter:
                  outputParameterKey: trained
                  producerTask: train-stage-2
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          retryPolicy:
            backoffDuration: 0s
            backoffFactor: 2.0
            backoffMaxDuration: 604800s
            maxRetryCount: 3
            policy: POLICY_ALWAYS
          taskInfo:
            name: distil finalist-1
        distil-stage-2:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-distil-stage-2
          dependentTasks:
          - augment-stage
          - ingest-stage
          - plan-stage-3
          - split-stage
          - train-stage-3
          inputs:
            parameters:
              augment:
                componentInputParameter: pipelinechannel--augment
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              distil_course:
                taskOutputParameter:
                  outputParameterKey: distil_course
                  producerTask: plan-stage-3
              extra_set:
                taskOutputParameter:
                  outputParameterKey: extra_set
                  producerTask: augment-stage
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              resume:
                componentInputParameter: pipelinechannel--resume
              slot:
                runtimeValue:
                  constant: finalist-2
              store:
                componentInputParameter: pipelinechannel--store
              teachers:
                runtimeValue:
                  constant: skipped
              train:
                componentInputParameter: pipelinechannel--train
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              trained:
                taskOutputParameter:
                  outputParameterKey: trained
                  producerTask: train-stage-3
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          retryPolicy:
            backoffDuration: 0s
            backoffFactor: 2.0
            backoffMaxDuration: 604800s
            maxRetryCount: 3
            policy: POLICY_ALWAYS
          taskInfo:
            name: distil finalist-2
        evaluate-stage:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-evaluate-stage
          dependentTasks:
          - export-stage
          - ingest-stage
          - quantise-stage
          - split-stage
          inputs:
            parameters:
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              exported:
                taskOutputParameter:
                  outputParameterKey: exported
                  producerTask: export-stage
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              quantised:
                taskOutputParameter:
                  outputParameterKey: quantised
                  producerTask: quantise-stage
              slot:
                runtimeValue:
                  constant: baseline
              store:
                componentInputParameter: pipelinechannel--store
              thresholds:
                componentInputParameter: pipelinechannel--thresholds
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          taskInfo:
            name: evaluate baseline
        evaluate-stage-2:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-evaluate-stage-2
          dependentTasks:
          - export-stage-2
          - ingest-stage
          - quantise-stage-2
          - split-stage
          inputs:
            parameters:
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              exported:
                taskOutputParameter:
                  outputParameterKey: exported
                  producerTask: export-stage-2
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              quantised:
                taskOutputParameter:
                  outputParameterKey: quantised
                  producerTask: quantise-stage-2
              slot:
                runtimeValue:
                  constant: finalist-1
              store:
                componentInputParameter: pipelinechannel--store
              thresholds:
                componentInputParameter: pipelinechannel--thresholds
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          taskInfo:
            name: evaluate finalist-1
        evaluate-stage-3:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-evaluate-stage-3
          dependentTasks:
          - export-stage-3
          - ingest-stage
          - quantise-stage-3
          - split-stage
          inputs:
            parameters:
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              exported:
                taskOutputParameter:
                  outputParameterKey: exported
                  producerTask: export-stage-3
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              quantised:
                taskOutputParameter:
                  outputParameterKey: quantised
                  producerTask: quantise-stage-3
              slot:
                runtimeValue:
                  constant: finalist-2
              store:
                componentInputParameter: pipelinechannel--store
              thresholds:
                componentInputParameter: pipelinechannel--thresholds
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          taskInfo:
            name: evaluate finalist-2
        evaluate-stage-4:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-evaluate-stage-4
          dependentTasks:
          - export-stage-4
          - ingest-stage
          - quantise-stage-4
          - split-stage
          inputs:
            parameters:
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              exported:
                taskOutputParameter:
                  outputParameterKey: exported
                  producerTask: export-stage-4
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              quantised:
                taskOutputParameter:
                  outputParameterKey: quantised
                  producerTask: quantise-stage-4
              slot:
                runtimeValue:
                  constant: champion
              store:
                componentInputParameter: pipelinechannel--store
              thresholds:
                componentInputParameter: pipelinechannel--thresholds
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          taskInfo:
            name: evaluate champion
        export-stage:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-export-stage
          dependentTasks:
          - ingest-stage
          - plan-stage
          - split-stage
          - train-stage
          inputs:
            parameters:
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              distilled:
                runtimeValue:
                  constant: skipped
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              pruned:
                runtimeValue:
                  constant: skipped
              redistilled:
                runtimeValue:
                  constant: skipped
              runtimes:
                componentInputParameter: pipelinechannel--runtimes
              slot:
                runtimeValue:
                  constant: baseline
              store:
                componentInputParameter: pipelinechannel--store
              train_course:
                taskOutputParameter:
                  outputParameterKey: train_course
                  producerTask: plan-stage
              trained:
                taskOutputParameter:
                  outputParameterKey: trained
                  producerTask: train-stage
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          taskInfo:
            name: export baseline
        export-stage-2:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-export-stage-2
          dependentTasks:
          - distil-stage
          - ingest-stage
          - plan-stage-2
          - prune-stage
          - split-stage
          - train-stage-2
          inputs:
            parameters:
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              distilled:
                taskOutputParameter:
                  outputParameterKey: distilled
                  producerTask: distil-stage
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              pruned:
                taskOutputParameter:
                  outputParameterKey: pruned
                  producerTask: prune-stage
              redistilled:
                runtimeValue:
                  constant: skipped
              runtimes:
                componentInputParameter: pipelinechannel--runtimes
              slot:
                runtimeValue:
                  constant: finalist-1
              store:
                componentInputParameter: pipelinechannel--store
              train_course:
                taskOutputParameter:
                  outputParameterKey: train_course
                  producerTask: plan-stage-2
              trained:
                taskOutputParameter:
                  outputParameterKey: trained
                  producerTask: train-stage-2
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          taskInfo:
            name: export finalist-1
        export-stage-3:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-export-stage-3
          dependentTasks:
          - distil-stage-2
          - ingest-stage
          - plan-stage-3
          - prune-stage-2
          - split-stage
          - train-stage-3
          inputs:
            parameters:
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              distilled:
                taskOutputParameter:
                  outputParameterKey: distilled
                  producerTask: distil-stage-2
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              pruned:
                taskOutputParameter:
                  outputParameterKey: pruned
                  producerTask: prune-stage-2
              redistilled:
                runtimeValue:
                  constant: skipped
              runtimes:
                componentInputParameter: pipelinechannel--runtimes
              slot:
                runtimeValue:
                  constant: finalist-2
              store:
                componentInputParameter: pipelinechannel--store
              train_course:
                taskOutputParameter:
                  outputParameterKey: train_course
                  producerTask: plan-stage-3
              trained:
                taskOutputParameter:
                  outputParameterKey: trained
                  producerTask: train-stage-3
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          taskInfo:
            name: export finalist-2
        export-stage-4:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-export-stage-4
          dependentTasks:
          - ingest-stage
          - plan-stage-4
          - split-stage
          - train-stage-4
          inputs:
            parameters:
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              distilled:
                runtimeValue:
                  constant: skipped
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              pruned:
                runtimeValue:
                  constant: skipped
              redistilled:
                runtimeValue:
                  constant: skipped
              runtimes:
                componentInputParameter: pipelinechannel--runtimes
              slot:
                runtimeValue:
                  constant: champion
              store:
                componentInputParameter: pipelinechannel--store
              train_course:
                taskOutputParameter:
                  outputParameterKey: train_course
                  producerTask: plan-stage-4
              trained:
                taskOutputParameter:
                  outputParameterKey: trained
                  producerTask: train-stage-4
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          taskInfo:
            name: export champion
        finish-stage:
          cachingOptions: {}
          componentRef:
            name: comp-finish-stage
          dependentTasks:
          - augment-stage
          - baseline-stage
          - distil-stage
          - distil-stage-2
          - evaluate-stage
          - evaluate-stage-2
          - evaluate-stage-3
          - evaluate-stage-4
          - export-stage
          - export-stage-2
          - export-stage-3
          - export-stage-4
          - ingest-stage
          - measure-stage
          - plan-stage
          - plan-stage-2
          - plan-stage-3
          - plan-stage-4
          - propose-stage
          - prune-stage
          - prune-stage-2
          - quantise-stage
          - quantise-stage-2
          - quantise-stage-3
          - quantise-stage-4
          - report-stage
          - screen-stage
          - select-stage
          - snapshot-stage
          - sparsify-stage
          - sparsify-stage-2
          - split-stage
          - train-stage
          - train-stage-2
          - train-stage-3
          - train-stage-4
          - validate-stage
          inputs:
            parameters:
              augment:
                componentInputParameter: pipelinechannel--augment
              budget:
                componentInputParameter: pipelinechannel--budget
              built:
                runtimeValue:
                  constant: '{"outputs/source_digest": "{{$.inputs.parameters[''pipelinechannel--snapshot-stage-source_digest'']}}",
                    "outputs/outside": "{{$.inputs.parameters[''pipelinechannel--snapshot-stage-outside'']}}",
                    "outputs/device_profiles": "{{$.inputs.parameters[''pipelinechannel--snapshot-stage-device_profiles'']}}",
                    "outputs/tables": "{{$.inputs.parameters[''pipelinechannel--ingest-stage-tables'']}}",
                    "store/photos": "{{$.inputs.parameters[''pipelinechannel--ingest-stage-photos'']}}",
                    "outputs/version": "{{$.inputs.parameters[''pipelinechannel--split-stage-version'']}}",
                    "outputs/train_set": "{{$.inputs.parameters[''pipelinechannel--split-stage-train_set'']}}",
                    "outputs/val_set": "{{$.inputs.parameters[''pipelinechannel--split-stage-val_set'']}}",
                    "outputs/test_set": "{{$.inputs.parameters[''pipelinechannel--split-stage-test_set'']}}",
                    "store/history": "{{$.inputs.parameters[''pipelinechannel--split-stage-history'']}}",
                    "outputs/validation": "{{$.inputs.parameters[''pipelinechannel--validate-stage-validation'']}}",
                    "outputs/approval": "{{$.inputs.parameters[''pipelinechannel--validate-stage-approval'']}}",
                    "outputs/extra_set": "{{$.inputs.parameters[''pipelinechannel--augment-stage-extra_set'']}}",
                    "outputs/preview": "{{$.inputs.parameters[''pipelinechannel--augment-stage-preview'']}}",
                    "outputs/proposals": "{{$.inputs.parameters[''pipelinechannel--propose-stage-proposals'']}}",
                    "outputs/baseline_course": "{{$.inputs.parameters[''pipelinechannel--propose-stage-baseline_course'']}}",
                    "outputs/baseline_model": "{{$.inputs.parameters[''pipelinechannel--baseline-stage-baseline_model'']}}",
                    "outputs/shortlist": "{{$.inputs.parameters[''pipelinechannel--screen-stage-shortlist'']}}",
                    "outputs/slots/baseline/train_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-train_course'']}}",
                    "outputs/slots/baseline/teacher_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-teacher_course'']}}",
                    "outputs/slots/baseline/distil_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-distil_course'']}}",
                    "outputs/slots/baseline/sparsify_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-sparsify_course'']}}",
                    "outputs/slots/baseline/prune_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-prune_course'']}}",
                    "outputs/slots/baseline/redistil_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-redistil_course'']}}",
                    "outputs/slots/finalist-1/train_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-2-train_course'']}}",
                    "outputs/slots/finalist-1/teacher_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-2-teacher_course'']}}",
                    "outputs/slots/finalist-1/distil_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-2-distil_course'']}}",
                    "outputs/slots/finalist-1/sparsify_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-2-sparsify_course'']}}",
                    "outputs/slots/finalist-1/prune_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-2-prune_course'']}}",
                    "outputs/slots/finalist-1/redistil_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-2-redistil_course'']}}",
                    "outputs/slots/finalist-2/train_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-3-train_course'']}}",
                    "outputs/slots/finalist-2/teacher_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-3-teacher_course'']}}",
                    "outputs/slots/finalist-2/distil_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-3-distil_course'']}}",
                    "outputs/slots/finalist-2/sparsify_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-3-sparsify_course'']}}",
                    "outputs/slots/finalist-2/prune_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-3-prune_course'']}}",
                    "outputs/slots/finalist-2/redistil_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-3-redistil_course'']}}",
                    "outputs/slots/champion/train_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-4-train_course'']}}",
                    "outputs/slots/champion/teacher_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-4-teacher_course'']}}",
                    "outputs/slots/champion/distil_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-4-distil_course'']}}",
                    "outputs/slots/champion/sparsify_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-4-sparsify_course'']}}",
                    "outputs/slots/champion/prune_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-4-prune_course'']}}",
                    "outputs/slots/champion/redistil_course": "{{$.inputs.parameters[''pipelinechannel--plan-stage-4-redistil_course'']}}",
                    "outputs/slots/baseline/trained": "{{$.inputs.parameters[''pipelinechannel--train-stage-trained'']}}",
                    "outputs/slots/finalist-1/trained": "{{$.inputs.parameters[''pipelinechannel--train-stage-2-trained'']}}",
                    "outputs/slots/finalist-2/trained": "{{$.inputs.parameters[''pipelinechannel--train-stage-3-trained'']}}",
                    "outputs/slots/champion/trained": "{{$.inputs.parameters[''pipelinechannel--train-stage-4-trained'']}}",
                    "outputs/slots/baseline/teachers": "skipped", "outputs/slots/finalist-1/teachers":
                    "skipped", "outputs/slots/finalist-2/teachers": "skipped", "outputs/slots/champion/teachers":
                    "skipped", "outputs/slots/baseline/distilled": "skipped", "outputs/slots/finalist-1/distilled":
                    "{{$.inputs.parameters[''pipelinechannel--distil-stage-distilled'']}}",
                    "outputs/slots/finalist-2/distilled": "{{$.inputs.parameters[''pipelinechannel--distil-stage-2-distilled'']}}",
                    "outputs/slots/champion/distilled": "skipped", "outputs/slots/baseline/sparse":
                    "skipped", "outputs/slots/finalist-1/sparse": "{{$.inputs.parameters[''pipelinechannel--sparsify-stage-sparse'']}}",
                    "outputs/slots/finalist-2/sparse": "{{$.inputs.parameters[''pipelinechannel--sparsify-stage-2-sparse'']}}",
                    "outputs/slots/champion/sparse": "skipped", "outputs/slots/baseline/pruned":
                    "skipped", "outputs/slots/finalist-1/pruned": "{{$.inputs.parameters[''pipelinechannel--prune-stage-pruned'']}}",
                    "outputs/slots/finalist-2/pruned": "{{$.inputs.parameters[''pipelinechannel--prune-stage-2-pruned'']}}",
                    "outputs/slots/champion/pruned": "skipped", "outputs/slots/baseline/redistilled":
                    "skipped", "outputs/slots/finalist-1/redistilled": "skipped",
                    "outputs/slots/finalist-2/redistilled": "skipped", "outputs/slots/champion/redistilled":
                    "skipped", "outputs/slots/baseline/exported": "{{$.inputs.parameters[''pipelinechannel--export-stage-exported'']}}",
                    "outputs/slots/finalist-1/exported": "{{$.inputs.parameters[''pipelinechannel--export-stage-2-exported'']}}",
                    "outputs/slots/finalist-2/exported": "{{$.inputs.parameters[''pipelinechannel--export-stage-3-exported'']}}",
                    "outputs/slots/champion/exported": "{{$.inputs.parameters[''pipelinechannel--export-stage-4-exported'']}}",
                    "outputs/slots/baseline/quantised": "{{$.inputs.parameters[''pipelinechannel--quantise-stage-quantised'']}}",
                    "outputs/slots/finalist-1/quantised": "{{$.inputs.parameters[''pipelinechannel--quantise-stage-2-quantised'']}}",
                    "outputs/slots/finalist-2/quantised": "{{$.inputs.parameters[''pipelinechannel--quantise-stage-3-quantised'']}}",
                    "outputs/slots/champion/quantised": "{{$.inputs.parameters[''pipelinechannel--quantise-stage-4-quantised'']}}",
                    "outputs/slots/baseline/scored": "{{$.inputs.parameters[''pipelinechannel--evaluate-stage-scored'']}}",
                    "outputs/slots/finalist-1/scored": "{{$.inputs.parameters[''pipelinechannel--evaluate-stage-2-scored'']}}",
                    "outputs/slots/finalist-2/scored": "{{$.inputs.parameters[''pipelinechannel--evaluate-stage-3-scored'']}}",
                    "outputs/slots/champion/scored": "{{$.inputs.parameters[''pipelinechannel--evaluate-stage-4-scored'']}}",
                    "outputs/latency": "{{$.inputs.parameters[''pipelinechannel--measure-stage-latency'']}}",
                    "outputs/candidates": "{{$.inputs.parameters[''pipelinechannel--measure-stage-candidates'']}}",
                    "outputs/winner": "{{$.inputs.parameters[''pipelinechannel--select-stage-winner'']}}"}'
              checks:
                componentInputParameter: pipelinechannel--checks
              cluster:
                runtimeValue:
                  constant: '{"host": null, "namespace": null, "image": "espalier:0.1.0",
                    "store": null, "git_remote": null, "pods": {}}'
              compress:
                componentInputParameter: pipelinechannel--compress
              data:
                componentInputParameter: pipelinechannel--data
              fleet:
                componentInputParameter: pipelinechannel--fleet
              gate:
                componentInputParameter: pipelinechannel--gate
              int8:
                componentInputParameter: pipelinechannel--int8
              latency_ms:
                componentInputParameter: pipelinechannel--latency_ms
              model:
                componentInputParameter: pipelinechannel--model
              pipelinechannel--augment-stage-extra_set:
                taskOutputParameter:
                  outputParameterKey: extra_set
                  producerTask: augment-stage
              pipelinechannel--augment-stage-preview:
                taskOutputParameter:
                  outputParameterKey: preview
                  producerTask: augment-stage
              pipelinechannel--baseline-stage-baseline_model:
                taskOutputParameter:
                  outputParameterKey: baseline_model
                  producerTask: baseline-stage
              pipelinechannel--distil-stage-2-distilled:
                taskOutputParameter:
                  outputParameterKey: distilled
                  producerTask: distil-stage-2
              pipelinechannel--distil-stage-distilled:
                taskOutputParameter:
                  outputParameterKey: distilled
                  producerTask: distil-stage
              pipelinechannel--evaluate-stage-2-scored:
                taskOutputParameter:
                  outputParameterKey: scored
                  producerTask: evaluate-stage-2
              pipelinechannel--evaluate-stage-3-scored:
                taskOutputParameter:
                  outputParameterKey: scored
                  producerTask: evaluate-stage-3
              pipelinechannel--evaluate-stage-4-scored:
                taskOutputParameter:
                  outputParameterKey: scored
                  producerTask: evaluate-stage-4
              pipelinechannel--evaluate-stage-scored:
                taskOutputParameter:
                  outputParameterKey: scored
                  producerTask: evaluate-stage
              pipelinechannel--export-stage-2-exported:
                taskOutputParameter:
                  outputParameterKey: exported
                  producerTask: export-stage-2
              pipelinechannel--export-stage-3-exported:
                taskOutputParameter:
                  outputParameterKey: exported
                  producerTask: export-stage-3
              pipelinechannel--export-stage-4-exported:
                taskOutputParameter:
                  outputParameterKey: exported
                  producerTask: export-stage-4
              pipelinechannel--export-stage-exported:
                taskOutputParameter:
                  outputParameterKey: exported
                  producerTask: export-stage
              pipelinechannel--ingest-stage-photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              pipelinechannel--ingest-stage-tables:
                taskOutputParameter:
                  outputParameterKey: tables
                  producerTask: ingest-stage
              pipelinechannel--measure-stage-candidates:
                taskOutputParameter:
                  outputParameterKey: candidates
                  producerTask: measure-stage
              pipelinechannel--measure-stage-latency:
                taskOutputParameter:
                  outputParameterKey: latency
                  producerTask: measure-stage
              pipelinechannel--plan-stage-2-distil_course:
                taskOutputParameter:
                  outputParameterKey: distil_course
                  producerTask: plan-stage-2
              pipelinechannel--plan-stage-2-prune_course:
                taskOutputParameter:
                  outputParameterKey: prune_course
                  producerTask: plan-stage-2
              pipelinechannel--plan-stage-2-redistil_course:
                taskOutputParameter:
                  outputParameterKey: redistil_course
                  producerTask: plan-stage-2
              pipelinechannel--plan-stage-2-sparsify_course:
                taskOutputParameter:
                  outputParameterKey: sparsify_course
                  producerTask: plan-stage-2
              pipelinechannel--plan-stage-2-teacher_course:
                taskOutputParameter:
                  outputParameterKey: teacher_course
                  producerTask: plan-stage-2
              pipelinechannel--plan-stage-2-train_course:
                taskOutputParameter:
                  outputParameterKey: train_course
                  producerTask: plan-stage-2
              pipelinechannel--plan-stage-3-distil_course:
                taskOutputParameter:
                  outputParameterKey: distil_course
                  producerTask: plan-stage-3
              pipelinechannel--plan-stage-3-prune_course:
                taskOutputParameter:
                  outputParameterKey: prune_course
                  producerTask: plan-stage-3
              pipelinechannel--plan-stage-3-redistil_course:
                taskOutputParameter:
                  outputParameterKey: redistil_course
                  producerTask: plan-stage-3
              pipelinechannel--plan-stage-3-sparsify_course:
                taskOutputParameter:
                  outputParameterKey: sparsify_course
                  producerTask: plan-stage-3
              pipelinechannel--plan-stage-3-teacher_course:
                taskOutputParameter:
                  outputParameterKey: teacher_course
                  producerTask: plan-stage-3
              pipelinechannel--plan-stage-3-train_course:
                taskOutputParameter:
                  outputParameterKey: train_course
                  producerTask: plan-stage-3
              pipelinechannel--plan-stage-4-distil_course:
                taskOutputParameter:
                  outputParameterKey: distil_course
                  producerTask: plan-stage-4
              pipelinechannel--plan-stage-4-prune_course:
                taskOutputParameter:
                  outputParameterKey: prune_course
                  producerTask: plan-stage-4
              pipelinechannel--plan-stage-4-redistil_course:
                taskOutputParameter:
                  outputParameterKey: redistil_course
                  producerTask: plan-stage-4
              pipelinechannel--plan-stage-4-sparsify_course:
                taskOutputParameter:
                  outputParameterKey: sparsify_course
                  producerTask: plan-stage-4
              pipelinechannel--plan-stage-4-teacher_course:
                taskOutputParameter:
                  outputParameterKey: teacher_course
                  producerTask: plan-stage-4
              pipelinechannel--plan-stage-4-train_course:
                taskOutputParameter:
                  outputParameterKey: train_course
                  producerTask: plan-stage-4
              pipelinechannel--plan-stage-distil_course:
                taskOutputParameter:
                  outputParameterKey: distil_course
                  producerTask: plan-stage
              pipelinechannel--plan-stage-prune_course:
                taskOutputParameter:
                  outputParameterKey: prune_course
                  producerTask: plan-stage
              pipelinechannel--plan-stage-redistil_course:
                taskOutputParameter:
                  outputParameterKey: redistil_course
                  producerTask: plan-stage
              pipelinechannel--plan-stage-sparsify_course:
                taskOutputParameter:
                  outputParameterKey: sparsify_course
                  producerTask: plan-stage
              pipelinechannel--plan-stage-teacher_course:
                taskOutputParameter:
                  outputParameterKey: teacher_course
                  producerTask: plan-stage
              pipelinechannel--plan-stage-train_course:
                taskOutputParameter:
                  outputParameterKey: train_course
                  producerTask: plan-stage
              pipelinechannel--propose-stage-baseline_course:
                taskOutputParameter:
                  outputParameterKey: baseline_course
                  producerTask: propose-stage
              pipelinechannel--propose-stage-proposals:
                taskOutputParameter:
                  outputParameterKey: proposals
                  producerTask: propose-stage
              pipelinechannel--prune-stage-2-pruned:
                taskOutputParameter:
                  outputParameterKey: pruned
                  producerTask: prune-stage-2
              pipelinechannel--prune-stage-pruned:
                taskOutputParameter:
                  outputParameterKey: pruned
                  producerTask: prune-stage
              pipelinechannel--quantise-stage-2-quantised:
                taskOutputParameter:
                  outputParameterKey: quantised
                  producerTask: quantise-stage-2
              pipelinechannel--quantise-stage-3-quantised:
                taskOutputParameter:
                  outputParameterKey: quantised
                  producerTask: quantise-stage-3
              pipelinechannel--quantise-stage-4-quantised:
                taskOutputParameter:
                  outputParameterKey: quantised
                  producerTask: quantise-stage-4
              pipelinechannel--quantise-stage-quantised:
                taskOutputParameter:
                  outputParameterKey: quantised
                  producerTask: quantise-stage
              pipelinechannel--screen-stage-shortlist:
                taskOutputParameter:
                  outputParameterKey: shortlist
                  producerTask: screen-stage
              pipelinechannel--select-stage-winner:
                taskOutputParameter:
                  outputParameterKey: winner
                  producerTask: select-stage
              pipelinechannel--snapshot-stage-device_profiles:
                taskOutputParameter:
                  outputParameterKey: device_profiles
                  producerTask: snapshot-stage
              pipelinechannel--snapshot-stage-outside:
                taskOutputParameter:
                  outputParameterKey: outside
                  producerTask: snapshot-stage
              pipelinechannel--snapshot-stage-source_digest:
                taskOutputParameter:
                  outputParameterKey: source_digest
                  producerTask: snapshot-stage
              pipelinechannel--sparsify-stage-2-sparse:
                taskOutputParameter:
                  outputParameterKey: sparse
                  producerTask: sparsify-stage-2
              pipelinechannel--sparsify-stage-sparse:
                taskOutputParameter:
                  outputParameterKey: sparse
                  producerTask: sparsify-stage
              pipelinechannel--split-stage-history:
                taskOutputParameter:
                  outputParameterKey: history
                  producerTask: split-stage
              pipelinechannel--split-stage-test_set:
                taskOutputParameter:
                  outputParameterKey: test_set
                  producerTask: split-stage
              pipelinechannel--split-stage-train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              pipelinechannel--split-stage-val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
              pipelinechannel--split-stage-version:
                taskOutputParameter:
                  outputParameterKey: version
                  producerTask: split-stage
              pipelinechannel--train-stage-2-trained:
                taskOutputParameter:
                  outputParameterKey: trained
                  producerTask: train-stage-2
              pipelinechannel--train-stage-3-trained:
                taskOutputParameter:
                  outputParameterKey: trained
                  producerTask: train-stage-3
              pipelinechannel--train-stage-4-trained:
                taskOutputParameter:
                  outputParameterKey: trained
                  producerTask: train-stage-4
              pipelinechannel--train-stage-trained:
                taskOutputParameter:
                  outputParameterKey: trained
                  producerTask: train-stage
              pipelinechannel--validate-stage-approval:
                taskOutputParameter:
                  outputParameterKey: approval
                  producerTask: validate-stage
              pipelinechannel--validate-stage-validation:
                taskOutputParameter:
                  outputParameterKey: validation
                  producerTask: validate-stage
              profiles:
                componentInputParameter: pipelinechannel--profiles
              recipes:
                runtimeValue:
                  constant: '["baseline", "finalist-1", "finalist-2", "champion"]'
              record:
                componentInputParameter: pipelinechannel--begin-stage-record
              registry:
                componentInputParameter: pipelinechannel--registry
              report:
                componentInputParameter: pipelinechannel--report
              resume:
                componentInputParameter: pipelinechannel--resume
              run:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              runtimes:
                componentInputParameter: pipelinechannel--runtimes
              search:
                componentInputParameter: pipelinechannel--search
              select:
                componentInputParameter: pipelinechannel--select
              split:
                componentInputParameter: pipelinechannel--split
              store:
                componentInputParameter: pipelinechannel--store
              thresholds:
                componentInputParameter: pipelinechannel--thresholds
              train:
                componentInputParameter: pipelinechannel--train
              variants:
                runtimeValue:
                  constant: '{}'
              warm_start:
                componentInputParameter: pipelinechannel--begin-stage-champion
              weights:
                componentInputParameter: pipelinechannel--weights
          taskInfo:
            name: finish
        gate-stage:
          cachingOptions: {}
          componentRef:
            name: comp-gate-stage
          dependentTasks:
          - ingest-stage
          - select-stage
          - split-stage
          inputs:
            parameters:
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              fleet:
                componentInputParameter: pipelinechannel--fleet
              gate:
                componentInputParameter: pipelinechannel--gate
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              registry:
                componentInputParameter: pipelinechannel--registry
              store:
                componentInputParameter: pipelinechannel--store
              test_set:
                taskOutputParameter:
                  outputParameterKey: test_set
                  producerTask: split-stage
              winner:
                taskOutputParameter:
                  outputParameterKey: winner
                  producerTask: select-stage
          taskInfo:
            name: gate
        ingest-stage:
          cachingOptions: {}
          componentRef:
            name: comp-ingest-stage
          dependentTasks:
          - snapshot-stage
          inputs:
            parameters:
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              data:
                componentInputParameter: pipelinechannel--data
              source_digest:
                taskOutputParameter:
                  outputParameterKey: source_digest
                  producerTask: snapshot-stage
              store:
                componentInputParameter: pipelinechannel--store
          taskInfo:
            name: ingest
        measure-stage:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-measure-stage
          dependentTasks:
          - evaluate-stage
          - evaluate-stage-2
          - evaluate-stage-3
          - evaluate-stage-4
          - ingest-stage
          - split-stage
          inputs:
            parameters:
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              pipelinechannel--evaluate-stage-2-scored:
                taskOutputParameter:
                  outputParameterKey: scored
                  producerTask: evaluate-stage-2
              pipelinechannel--evaluate-stage-3-scored:
                taskOutputParameter:
                  outputParameterKey: scored
                  producerTask: evaluate-stage-3
              pipelinechannel--evaluate-stage-4-scored:
                taskOutputParameter:
                  outputParameterKey: scored
                  producerTask: evaluate-stage-4
              pipelinechannel--evaluate-stage-scored:
                taskOutputParameter:
                  outputParameterKey: scored
                  producerTask: evaluate-stage
              scored:
                runtimeValue:
                  constant: '{"baseline": "{{$.inputs.parameters[''pipelinechannel--evaluate-stage-scored'']}}",
                    "finalist-1": "{{$.inputs.parameters[''pipelinechannel--evaluate-stage-2-scored'']}}",
                    "finalist-2": "{{$.inputs.parameters[''pipelinechannel--evaluate-stage-3-scored'']}}",
                    "champion": "{{$.inputs.parameters[''pipelinechannel--evaluate-stage-4-scored'']}}"}'
              store:
                componentInputParameter: pipelinechannel--store
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
          taskInfo:
            name: measure
        plan-stage:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-plan-stage
          dependentTasks:
          - baseline-stage
          - ingest-stage
          - propose-stage
          - screen-stage
          - snapshot-stage
          - split-stage
          - validate-stage
          inputs:
            parameters:
              approval:
                taskOutputParameter:
                  outputParameterKey: approval
                  producerTask: validate-stage
              baseline_course:
                taskOutputParameter:
                  outputParameterKey: baseline_course
                  producerTask: propose-stage
              baseline_model:
                taskOutputParameter:
                  outputParameterKey: baseline_model
                  producerTask: baseline-stage
              budget:
                componentInputParameter: pipelinechannel--budget
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              compress:
                componentInputParameter: pipelinechannel--compress
              history:
                taskOutputParameter:
                  outputParameterKey: history
                  producerTask: split-stage
              latency_ms:
                componentInputParameter: pipelinechannel--latency_ms
              model:
                componentInputParameter: pipelinechannel--model
              outside:
                taskOutputParameter:
                  outputParameterKey: outside
                  producerTask: snapshot-stage
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              shortlist:
                taskOutputParameter:
                  outputParameterKey: shortlist
                  producerTask: screen-stage
              slot:
                runtimeValue:
                  constant: baseline
              store:
                componentInputParameter: pipelinechannel--store
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              variants:
                runtimeValue:
                  constant: '{}'
              version:
                taskOutputParameter:
                  outputParameterKey: version
                  producerTask: split-stage
          taskInfo:
            name: plan baseline
        plan-stage-2:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-plan-stage-2
          dependentTasks:
          - baseline-stage
          - ingest-stage
          - propose-stage
          - screen-stage
          - snapshot-stage
          - split-stage
          - validate-stage
          inputs:
            parameters:
              approval:
                taskOutputParameter:
                  outputParameterKey: approval
                  producerTask: validate-stage
              baseline_course:
                taskOutputParameter:
                  outputParameterKey: baseline_course
                  producerTask: propose-stage
              baseline_model:
                taskOutputParameter:
                  outputParameterKey: baseline_model
                  producerTask: baseline-stage
              budget:
                componentInputParameter: pipelinechannel--budget
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              compress:
                componentInputParameter: pipelinechannel--compress
              history:
                taskOutputParameter:
                  outputParameterKey: history
                  producerTask: split-stage
              latency_ms:
                componentInputParameter: pipelinechannel--latency_ms
              model:
                componentInputParameter: pipelinechannel--model
              outside:
                taskOutputParameter:
                  outputParameterKey: outside
                  producerTask: snapshot-stage
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              shortlist:
                taskOutputParameter:
                  outputParameterKey: shortlist
                  producerTask: screen-stage
              slot:
                runtimeValue:
                  constant: finalist-1
              store:
                componentInputParameter: pipelinechannel--store
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              variants:
                runtimeValue:
                  constant: '{}'
              version:
                taskOutputParameter:
                  outputParameterKey: version
                  producerTask: split-stage
          taskInfo:
            name: plan finalist-1
        plan-stage-3:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-plan-stage-3
          dependentTasks:
          - baseline-stage
          - ingest-stage
          - propose-stage
          - screen-stage
          - snapshot-stage
          - split-stage
          - validate-stage
          inputs:
            parameters:
              approval:
                taskOutputParameter:
                  outputParameterKey: approval
                  producerTask: validate-stage
              baseline_course:
                taskOutputParameter:
                  outputParameterKey: baseline_course
                  producerTask: propose-stage
              baseline_model:
                taskOutputParameter:
                  outputParameterKey: baseline_model
                  producerTask: baseline-stage
              budget:
                componentInputParameter: pipelinechannel--budget
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              compress:
                componentInputParameter: pipelinechannel--compress
              history:
                taskOutputParameter:
                  outputParameterKey: history
                  producerTask: split-stage
              latency_ms:
                componentInputParameter: pipelinechannel--latency_ms
              model:
                componentInputParameter: pipelinechannel--model
              outside:
                taskOutputParameter:
                  outputParameterKey: outside
                  producerTask: snapshot-stage
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              shortlist:
                taskOutputParameter:
                  outputParameterKey: shortlist
                  producerTask: screen-stage
              slot:
                runtimeValue:
                  constant: finalist-2
              store:
                componentInputParameter: pipelinechannel--store
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              variants:
                runtimeValue:
                  constant: '{}'
              version:
                taskOutputParameter:
                  outputParameterKey: version
                  producerTask: split-stage
          taskInfo:
            name: plan finalist-2
        plan-stage-4:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-plan-stage-4
          dependentTasks:
          - baseline-stage
          - ingest-stage
          - propose-stage
          - screen-stage
          - snapshot-stage
          - split-stage
          - validate-stage
          inputs:
            parameters:
              approval:
                taskOutputParameter:
                  outputParameterKey: approval
                  producerTask: validate-stage
              baseline_course:
                taskOutputParameter:
                  outputParameterKey: baseline_course
                  producerTask: propose-stage
              baseline_model:
                taskOutputParameter:
                  outputParameterKey: baseline_model
                  producerTask: baseline-stage
              budget:
                componentInputParameter: pipelinechannel--budget
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              compress:
                componentInputParameter: pipelinechannel--compress
              history:
                taskOutputParameter:
                  outputParameterKey: history
                  producerTask: split-stage
              latency_ms:
                componentInputParameter: pipelinechannel--latency_ms
              model:
                componentInputParameter: pipelinechannel--model
              outside:
                taskOutputParameter:
                  outputParameterKey: outside
                  producerTask: snapshot-stage
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              shortlist:
                taskOutputParameter:
                  outputParameterKey: shortlist
                  producerTask: screen-stage
              slot:
                runtimeValue:
                  constant: champion
              store:
                componentInputParameter: pipelinechannel--store
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              variants:
                runtimeValue:
                  constant: '{}'
              version:
                taskOutputParameter:
                  outputParameterKey: version
                  producerTask: split-stage
          taskInfo:
            name: plan champion
        propose-stage:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-propose-stage
          dependentTasks:
          - augment-stage
          - ingest-stage
          - snapshot-stage
          - split-stage
          - validate-stage
          inputs:
            parameters:
              approval:
                taskOutputParameter:
                  outputParameterKey: approval
                  producerTask: validate-stage
              budget:
                componentInputParameter: pipelinechannel--budget
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              extra_set:
                taskOutputParameter:
                  outputParameterKey: extra_set
                  producerTask: augment-stage
              latency_ms:
                componentInputParameter: pipelinechannel--latency_ms
              model:
                componentInputParameter: pipelinechannel--model
              outside:
                taskOutputParameter:
                  outputParameterKey: outside
                  producerTask: snapshot-stage
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              recipes:
                runtimeValue:
                  constant: '["baseline", "finalist-1", "finalist-2", "champion"]'
              search:
                componentInputParameter: pipelinechannel--search
              select:
                componentInputParameter: pipelinechannel--select
              store:
                componentInputParameter: pipelinechannel--store
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
          taskInfo:
            name: propose
        prune-stage:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-prune-stage
          dependentTasks:
          - augment-stage
          - ingest-stage
          - plan-stage-2
          - sparsify-stage
          - split-stage
          inputs:
            parameters:
              augment:
                componentInputParameter: pipelinechannel--augment
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              extra_set:
                taskOutputParameter:
                  outputParameterKey: extra_set
                  producerTask: augment-stage
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              prune_course:
                taskOutputParameter:
                  outputParameterKey: prune_course
                  producerTask: plan-stage-2
              resume:
                componentInputParameter: pipelinechannel--resume
              slot:
                runtimeValue:
                  constant: finalist-1
              sparse:
                taskOutputParameter:
                  outputParameterKey: sparse
                  producerTask: sparsify-stage
              store:
                componentInputParameter: pipelinechannel--store
              train:
                componentInputParameter: pipelinechannel--train
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          retryPolicy:
            backoffDuration: 0s
            backoffFactor: 2.0
            backoffMaxDuration: 604800s
            maxRetryCount: 3
            policy: POLICY_ALWAYS
          taskInfo:
            name: prune finalist-1
        prune-stage-2:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-prune-stage-2
          dependentTasks:
          - augment-stage
          - ingest-stage
          - plan-stage-3
          - sparsify-stage-2
          - split-stage
          inputs:
            parameters:
              augment:
                componentInputParameter: pipelinechannel--augment
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              extra_set:
                taskOutputParameter:
                  outputParameterKey: extra_set
                  producerTask: augment-stage
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              prune_course:
                taskOutputParameter:
                  outputParameterKey: prune_course
                  producerTask: plan-stage-3
              resume:
                componentInputParameter: pipelinechannel--resume
              slot:
                runtimeValue:
                  constant: finalist-2
              sparse:
                taskOutputParameter:
                  outputParameterKey: sparse
                  producerTask: sparsify-stage-2
              store:
                componentInputParameter: pipelinechannel--store
              train:
                componentInputParameter: pipelinechannel--train
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          retryPolicy:
            backoffDuration: 0s
            backoffFactor: 2.0
            backoffMaxDuration: 604800s
            maxRetryCount: 3
            policy: POLICY_ALWAYS
          taskInfo:
            name: prune finalist-2
        quantise-stage:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-quantise-stage
          dependentTasks:
          - export-stage
          - ingest-stage
          - split-stage
          inputs:
            parameters:
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              exported:
                taskOutputParameter:
                  outputParameterKey: exported
                  producerTask: export-stage
              int8:
                componentInputParameter: pipelinechannel--int8
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              slot:
                runtimeValue:
                  constant: baseline
              store:
                componentInputParameter: pipelinechannel--store
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          taskInfo:
            name: quantise baseline
        quantise-stage-2:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-quantise-stage-2
          dependentTasks:
          - export-stage-2
          - ingest-stage
          - split-stage
          inputs:
            parameters:
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              exported:
                taskOutputParameter:
                  outputParameterKey: exported
                  producerTask: export-stage-2
              int8:
                componentInputParameter: pipelinechannel--int8
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              slot:
                runtimeValue:
                  constant: finalist-1
              store:
                componentInputParameter: pipelinechannel--store
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          taskInfo:
            name: quantise finalist-1
        quantise-stage-3:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-quantise-stage-3
          dependentTasks:
          - export-stage-3
          - ingest-stage
          - split-stage
          inputs:
            parameters:
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              exported:
                taskOutputParameter:
                  outputParameterKey: exported
                  producerTask: export-stage-3
              int8:
                componentInputParameter: pipelinechannel--int8
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              slot:
                runtimeValue:
                  constant: finalist-2
              store:
                componentInputParameter: pipelinechannel--store
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          taskInfo:
            name: quantise finalist-2
        quantise-stage-4:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-quantise-stage-4
          dependentTasks:
          - export-stage-4
          - ingest-stage
          - split-stage
          inputs:
            parameters:
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              exported:
                taskOutputParameter:
                  outputParameterKey: exported
                  producerTask: export-stage-4
              int8:
                componentInputParameter: pipelinechannel--int8
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              slot:
                runtimeValue:
                  constant: champion
              store:
                componentInputParameter: pipelinechannel--store
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          taskInfo:
            name: quantise champion
        register-stage:
          cachingOptions: {}
          componentRef:
            name: comp-register-stage
          dependentTasks:
          - gate-stage
          - ingest-stage
          - select-stage
          - split-stage
          inputs:
            parameters:
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              decision:
                taskOutputParameter:
                  outputParameterKey: decision
                  producerTask: gate-stage
              gate:
                componentInputParameter: pipelinechannel--gate
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              registry:
                componentInputParameter: pipelinechannel--registry
              store:
                componentInputParameter: pipelinechannel--store
              test_set:
                taskOutputParameter:
                  outputParameterKey: test_set
                  producerTask: split-stage
              winner:
                taskOutputParameter:
                  outputParameterKey: winner
                  producerTask: select-stage
          taskInfo:
            name: register
        report-stage:
          cachingOptions: {}
          componentRef:
            name: comp-report-stage
          dependentTasks:
          - ingest-stage
          - register-stage
          - rollout-stage
          - select-stage
          - split-stage
          - validate-stage
          inputs:
            parameters:
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              history:
                taskOutputParameter:
                  outputParameterKey: history
                  producerTask: split-stage
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              registration:
                taskOutputParameter:
                  outputParameterKey: registration
                  producerTask: register-stage
              report:
                componentInputParameter: pipelinechannel--report
              rollouts:
                taskOutputParameter:
                  outputParameterKey: rollouts
                  producerTask: rollout-stage
              store:
                componentInputParameter: pipelinechannel--store
              validation:
                taskOutputParameter:
                  outputParameterKey: validation
                  producerTask: validate-stage
              winner:
                taskOutputParameter:
                  outputParameterKey: winner
                  producerTask: select-stage
          taskInfo:
            name: report
        rollout-stage:
          cachingOptions: {}
          componentRef:
            name: comp-rollout-stage
          dependentTasks:
          - register-stage
          inputs:
            parameters:
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              fleet:
                componentInputParameter: pipelinechannel--fleet
              registration:
                taskOutputParameter:
                  outputParameterKey: registration
                  producerTask: register-stage
              registry:
                componentInputParameter: pipelinechannel--registry
              store:
                componentInputParameter: pipelinechannel--store
          taskInfo:
            name: rollout
        screen-stage:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-screen-stage
          dependentTasks:
          - augment-stage
          - ingest-stage
          - propose-stage
          - split-stage
          inputs:
            parameters:
              augment:
                componentInputParameter: pipelinechannel--augment
              budget:
                componentInputParameter: pipelinechannel--budget
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              extra_set:
                taskOutputParameter:
                  outputParameterKey: extra_set
                  producerTask: augment-stage
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              proposals:
                taskOutputParameter:
                  outputParameterKey: proposals
                  producerTask: propose-stage
              resume:
                componentInputParameter: pipelinechannel--resume
              search:
                componentInputParameter: pipelinechannel--search
              store:
                componentInputParameter: pipelinechannel--store
              train:
                componentInputParameter: pipelinechannel--train
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          retryPolicy:
            backoffDuration: 0s
            backoffFactor: 2.0
            backoffMaxDuration: 604800s
            maxRetryCount: 3
            policy: POLICY_ALWAYS
          taskInfo:
            name: screen
        select-stage:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-select-stage
          dependentTasks:
          - distil-stage
          - distil-stage-2
          - evaluate-stage
          - evaluate-stage-2
          - evaluate-stage-3
          - evaluate-stage-4
          - measure-stage
          - prune-stage
          - prune-stage-2
          - screen-stage
          - snapshot-stage
          - split-stage
          - train-stage
          - train-stage-2
          - train-stage-3
          - train-stage-4
          inputs:
            parameters:
              augment:
                componentInputParameter: pipelinechannel--augment
              budget:
                componentInputParameter: pipelinechannel--budget
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              compress:
                componentInputParameter: pipelinechannel--compress
              data:
                componentInputParameter: pipelinechannel--data
              device_profiles:
                taskOutputParameter:
                  outputParameterKey: device_profiles
                  producerTask: snapshot-stage
              distilled:
                runtimeValue:
                  constant: '{"baseline": "skipped", "finalist-1": "{{$.inputs.parameters[''pipelinechannel--distil-stage-distilled'']}}",
                    "finalist-2": "{{$.inputs.parameters[''pipelinechannel--distil-stage-2-distilled'']}}",
                    "champion": "skipped"}'
              int8:
                componentInputParameter: pipelinechannel--int8
              latency:
                taskOutputParameter:
                  outputParameterKey: latency
                  producerTask: measure-stage
              latency_ms:
                componentInputParameter: pipelinechannel--latency_ms
              model:
                componentInputParameter: pipelinechannel--model
              pipelinechannel--distil-stage-2-distilled:
                taskOutputParameter:
                  outputParameterKey: distilled
                  producerTask: distil-stage-2
              pipelinechannel--distil-stage-distilled:
                taskOutputParameter:
                  outputParameterKey: distilled
                  producerTask: distil-stage
              pipelinechannel--evaluate-stage-2-scored:
                taskOutputParameter:
                  outputParameterKey: scored
                  producerTask: evaluate-stage-2
              pipelinechannel--evaluate-stage-3-scored:
                taskOutputParameter:
                  outputParameterKey: scored
                  producerTask: evaluate-stage-3
              pipelinechannel--evaluate-stage-4-scored:
                taskOutputParameter:
                  outputParameterKey: scored
                  producerTask: evaluate-stage-4
              pipelinechannel--evaluate-stage-scored:
                taskOutputParameter:
                  outputParameterKey: scored
                  producerTask: evaluate-stage
              pipelinechannel--prune-stage-2-pruned:
                taskOutputParameter:
                  outputParameterKey: pruned
                  producerTask: prune-stage-2
              pipelinechannel--prune-stage-pruned:
                taskOutputParameter:
                  outputParameterKey: pruned
                  producerTask: prune-stage
              pipelinechannel--train-stage-2-trained:
                taskOutputParameter:
                  outputParameterKey: trained
                  producerTask: train-stage-2
              pipelinechannel--train-stage-3-trained:
                taskOutputParameter:
                  outputParameterKey: trained
                  producerTask: train-stage-3
              pipelinechannel--train-stage-4-trained:
                taskOutputParameter:
                  outputParameterKey: trained
                  producerTask: train-stage-4
              pipelinechannel--train-stage-trained:
                taskOutputParameter:
                  outputParameterKey: trained
                  producerTask: train-stage
              profiles:
                componentInputParameter: pipelinechannel--profiles
              pruned:
                runtimeValue:
                  constant: '{"baseline": "skipped", "finalist-1": "{{$.inputs.parameters[''pipelinechannel--prune-stage-pruned'']}}",
                    "finalist-2": "{{$.inputs.parameters[''pipelinechannel--prune-stage-2-pruned'']}}",
                    "champion": "skipped"}'
              recipes:
                runtimeValue:
                  constant: '["baseline", "finalist-1", "finalist-2", "champion"]'
              redistilled:
                runtimeValue:
                  constant: '{"baseline": "skipped", "finalist-1": "skipped", "finalist-2":
                    "skipped", "champion": "skipped"}'
              scored:
                runtimeValue:
                  constant: '{"baseline": "{{$.inputs.parameters[''pipelinechannel--evaluate-stage-scored'']}}",
                    "finalist-1": "{{$.inputs.parameters[''pipelinechannel--evaluate-stage-2-scored'']}}",
                    "finalist-2": "{{$.inputs.parameters[''pipelinechannel--evaluate-stage-3-scored'']}}",
                    "champion": "{{$.inputs.parameters[''pipelinechannel--evaluate-stage-4-scored'']}}"}'
              search:
                componentInputParameter: pipelinechannel--search
              select:
                componentInputParameter: pipelinechannel--select
              shortlist:
                taskOutputParameter:
                  outputParameterKey: shortlist
                  producerTask: screen-stage
              split:
                componentInputParameter: pipelinechannel--split
              store:
                componentInputParameter: pipelinechannel--store
              teachers:
                runtimeValue:
                  constant: '{"baseline": "skipped", "finalist-1": "skipped", "finalist-2":
                    "skipped", "champion": "skipped"}'
              thresholds:
                componentInputParameter: pipelinechannel--thresholds
              train:
                componentInputParameter: pipelinechannel--train
              trained:
                runtimeValue:
                  constant: '{"baseline": "{{$.inputs.parameters[''pipelinechannel--train-stage-trained'']}}",
                    "finalist-1": "{{$.inputs.parameters[''pipelinechannel--train-stage-2-trained'']}}",
                    "finalist-2": "{{$.inputs.parameters[''pipelinechannel--train-stage-3-trained'']}}",
                    "champion": "{{$.inputs.parameters[''pipelinechannel--train-stage-4-trained'']}}"}'
              variants:
                runtimeValue:
                  constant: '{}'
              version:
                taskOutputParameter:
                  outputParameterKey: version
                  producerTask: split-stage
              warm_start:
                componentInputParameter: pipelinechannel--begin-stage-champion
              weights:
                componentInputParameter: pipelinechannel--weights
          taskInfo:
            name: select
        snapshot-stage:
          cachingOptions: {}
          componentRef:
            name: comp-snapshot-stage
          inputs:
            parameters:
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              data:
                componentInputParameter: pipelinechannel--data
              profiles:
                componentInputParameter: pipelinechannel--profiles
              recipes:
                runtimeValue:
                  constant: '["baseline", "finalist-1", "finalist-2", "champion"]'
              registry:
                componentInputParameter: pipelinechannel--registry
              store:
                componentInputParameter: pipelinechannel--store
              variants:
                runtimeValue:
                  constant: '{}'
              warm_start:
                componentInputParameter: pipelinechannel--begin-stage-champion
              weights:
                componentInputParameter: pipelinechannel--weights
          taskInfo:
            name: snapshot
        sparsify-stage:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-sparsify-stage
          dependentTasks:
          - augment-stage
          - distil-stage
          - ingest-stage
          - plan-stage-2
          - split-stage
          - train-stage-2
          inputs:
            parameters:
              augment:
                componentInputParameter: pipelinechannel--augment
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              distilled:
                taskOutputParameter:
                  outputParameterKey: distilled
                  producerTask: distil-stage
              extra_set:
                taskOutputParameter:
                  outputParameterKey: extra_set
                  producerTask: augment-stage
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              resume:
                componentInputParameter: pipelinechannel--resume
              slot:
                runtimeValue:
                  constant: finalist-1
              sparsify_course:
                taskOutputParameter:
                  outputParameterKey: sparsify_course
                  producerTask: plan-stage-2
              store:
                componentInputParameter: pipelinechannel--store
              train:
                componentInputParameter: pipelinechannel--train
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              trained:
                taskOutputParameter:
                  outputParameterKey: trained
                  producerTask: train-stage-2
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          retryPolicy:
            backoffDuration: 0s
            backoffFactor: 2.0
            backoffMaxDuration: 604800s
            maxRetryCount: 3
            policy: POLICY_ALWAYS
          taskInfo:
            name: sparsify finalist-1
        sparsify-stage-2:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-sparsify-stage-2
          dependentTasks:
          - augment-stage
          - distil-stage-2
          - ingest-stage
          - plan-stage-3
          - split-stage
          - train-stage-3
          inputs:
            parameters:
              augment:
                componentInputParameter: pipelinechannel--augment
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              distilled:
                taskOutputParameter:
                  outputParameterKey: distilled
                  producerTask: distil-stage-2
              extra_set:
                taskOutputParameter:
                  outputParameterKey: extra_set
                  producerTask: augment-stage
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              resume:
                componentInputParameter: pipelinechannel--resume
              slot:
                runtimeValue:
                  constant: finalist-2
              sparsify_course:
                taskOutputParameter:
                  outputParameterKey: sparsify_course
                  producerTask: plan-stage-3
              store:
                componentInputParameter: pipelinechannel--store
              train:
                componentInputParameter: pipelinechannel--train
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              trained:
                taskOutputParameter:
                  outputParameterKey: trained
                  producerTask: train-stage-3
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          retryPolicy:
            backoffDuration: 0s
            backoffFactor: 2.0
            backoffMaxDuration: 604800s
            maxRetryCount: 3
            policy: POLICY_ALWAYS
          taskInfo:
            name: sparsify finalist-2
        split-stage:
          cachingOptions: {}
          componentRef:
            name: comp-split-stage
          dependentTasks:
          - ingest-stage
          inputs:
            parameters:
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              split:
                componentInputParameter: pipelinechannel--split
              store:
                componentInputParameter: pipelinechannel--store
              tables:
                taskOutputParameter:
                  outputParameterKey: tables
                  producerTask: ingest-stage
          taskInfo:
            name: split
        train-stage:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-train-stage
          dependentTasks:
          - augment-stage
          - ingest-stage
          - plan-stage
          - split-stage
          inputs:
            parameters:
              augment:
                componentInputParameter: pipelinechannel--augment
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              extra_set:
                taskOutputParameter:
                  outputParameterKey: extra_set
                  producerTask: augment-stage
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              resume:
                componentInputParameter: pipelinechannel--resume
              slot:
                runtimeValue:
                  constant: baseline
              store:
                componentInputParameter: pipelinechannel--store
              train:
                componentInputParameter: pipelinechannel--train
              train_course:
                taskOutputParameter:
                  outputParameterKey: train_course
                  producerTask: plan-stage
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          retryPolicy:
            backoffDuration: 0s
            backoffFactor: 2.0
            backoffMaxDuration: 604800s
            maxRetryCount: 3
            policy: POLICY_ALWAYS
          taskInfo:
            name: train baseline
        train-stage-2:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-train-stage-2
          dependentTasks:
          - augment-stage
          - ingest-stage
          - plan-stage-2
          - split-stage
          inputs:
            parameters:
              augment:
                componentInputParameter: pipelinechannel--augment
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              extra_set:
                taskOutputParameter:
                  outputParameterKey: extra_set
                  producerTask: augment-stage
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              resume:
                componentInputParameter: pipelinechannel--resume
              slot:
                runtimeValue:
                  constant: finalist-1
              store:
                componentInputParameter: pipelinechannel--store
              train:
                componentInputParameter: pipelinechannel--train
              train_course:
                taskOutputParameter:
                  outputParameterKey: train_course
                  producerTask: plan-stage-2
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          retryPolicy:
            backoffDuration: 0s
            backoffFactor: 2.0
            backoffMaxDuration: 604800s
            maxRetryCount: 3
            policy: POLICY_ALWAYS
          taskInfo:
            name: train finalist-1
        train-stage-3:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-train-stage-3
          dependentTasks:
          - augment-stage
          - ingest-stage
          - plan-stage-3
          - split-stage
          inputs:
            parameters:
              augment:
                componentInputParameter: pipelinechannel--augment
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              extra_set:
                taskOutputParameter:
                  outputParameterKey: extra_set
                  producerTask: augment-stage
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              resume:
                componentInputParameter: pipelinechannel--resume
              slot:
                runtimeValue:
                  constant: finalist-2
              store:
                componentInputParameter: pipelinechannel--store
              train:
                componentInputParameter: pipelinechannel--train
              train_course:
                taskOutputParameter:
                  outputParameterKey: train_course
                  producerTask: plan-stage-3
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          retryPolicy:
            backoffDuration: 0s
            backoffFactor: 2.0
            backoffMaxDuration: 604800s
            maxRetryCount: 3
            policy: POLICY_ALWAYS
          taskInfo:
            name: train finalist-2
        train-stage-4:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-train-stage-4
          dependentTasks:
          - augment-stage
          - ingest-stage
          - plan-stage-4
          - split-stage
          inputs:
            parameters:
              augment:
                componentInputParameter: pipelinechannel--augment
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              extra_set:
                taskOutputParameter:
                  outputParameterKey: extra_set
                  producerTask: augment-stage
              photos:
                taskOutputParameter:
                  outputParameterKey: photos
                  producerTask: ingest-stage
              resume:
                componentInputParameter: pipelinechannel--resume
              slot:
                runtimeValue:
                  constant: champion
              store:
                componentInputParameter: pipelinechannel--store
              train:
                componentInputParameter: pipelinechannel--train
              train_course:
                taskOutputParameter:
                  outputParameterKey: train_course
                  producerTask: plan-stage-4
              train_set:
                taskOutputParameter:
                  outputParameterKey: train_set
                  producerTask: split-stage
              val_set:
                taskOutputParameter:
                  outputParameterKey: val_set
                  producerTask: split-stage
          retryPolicy:
            backoffDuration: 0s
            backoffFactor: 2.0
            backoffMaxDuration: 604800s
            maxRetryCount: 3
            policy: POLICY_ALWAYS
          taskInfo:
            name: train champion
        validate-stage:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-validate-stage
          dependentTasks:
          - ingest-stage
          - split-stage
          inputs:
            parameters:
              checks:
                componentInputParameter: pipelinechannel--checks
              code:
                componentInputParameter: pipelinechannel--begin-stage-code
              history:
                taskOutputParameter:
                  outputParameterKey: history
                  producerTask: split-stage
              model:
                componentInputParameter: pipelinechannel--model
              store:
                componentInputParameter: pipelinechannel--store
              tables:
                taskOutputParameter:
                  outputParameterKey: tables
                  producerTask: ingest-stage
              version:
                taskOutputParameter:
                  outputParameterKey: version
                  producerTask: split-stage
          taskInfo:
            name: validate
    inputDefinitions:
      parameters:
        pipelinechannel--augment:
          parameterType: STRING
        pipelinechannel--begin-stage-Output:
          parameterType: STRING
        pipelinechannel--begin-stage-champion:
          parameterType: STRING
        pipelinechannel--begin-stage-code:
          parameterType: STRING
        pipelinechannel--begin-stage-record:
          parameterType: STRING
        pipelinechannel--budget:
          parameterType: STRING
        pipelinechannel--checks:
          parameterType: STRING
        pipelinechannel--compress:
          parameterType: STRING
        pipelinechannel--data:
          parameterType: STRING
        pipelinechannel--fleet:
          parameterType: STRING
        pipelinechannel--gate:
          parameterType: STRING
        pipelinechannel--int8:
          parameterType: STRING
        pipelinechannel--latency_ms:
          parameterType: STRING
        pipelinechannel--model:
          parameterType: STRING
        pipelinechannel--profiles:
          parameterType: STRING
        pipelinechannel--registry:
          parameterType: STRING
        pipelinechannel--report:
          parameterType: STRING
        pipelinechannel--resume:
          parameterType: STRING
        pipelinechannel--runtimes:
          parameterType: STRING
        pipelinechannel--search:
          parameterType: STRING
        pipelinechannel--select:
          parameterType: STRING
        pipelinechannel--split:
          parameterType: STRING
        pipelinechannel--store:
          parameterType: STRING
        pipelinechannel--thresholds:
          parameterType: STRING
        pipelinechannel--train:
          parameterType: STRING
        pipelinechannel--weights:
          parameterType: STRING
  comp-distil-stage:
    executorLabel: exec-distil-stage
    inputDefinitions:
      parameters:
        augment:
          parameterType: STRING
        code:
          parameterType: STRING
        distil_course:
          parameterType: STRING
        extra_set:
          parameterType: STRING
        photos:
          parameterType: STRING
        resume:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        teachers:
          parameterType: STRING
        train:
          parameterType: STRING
        train_set:
          parameterType: STRING
        trained:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        distilled:
          parameterType: STRING
  comp-distil-stage-2:
    executorLabel: exec-distil-stage-2
    inputDefinitions:
      parameters:
        augment:
          parameterType: STRING
        code:
          parameterType: STRING
        distil_course:
          parameterType: STRING
        extra_set:
          parameterType: STRING
        photos:
          parameterType: STRING
        resume:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        teachers:
          parameterType: STRING
        train:
          parameterType: STRING
        train_set:
          parameterType: STRING
        trained:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        distilled:
          parameterType: STRING
  comp-evaluate-stage:
    executorLabel: exec-evaluate-stage
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        exported:
          parameterType: STRING
        photos:
          parameterType: STRING
        quantised:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        thresholds:
          parameterType: STRING
        train_set:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        scored:
          parameterType: STRING
  comp-evaluate-stage-2:
    executorLabel: exec-evaluate-stage-2
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        exported:
          parameterType: STRING
        photos:
          parameterType: STRING
        quantised:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        thresholds:
          parameterType: STRING
        train_set:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        scored:
          parameterType: STRING
  comp-evaluate-stage-3:
    executorLabel: exec-evaluate-stage-3
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        exported:
          parameterType: STRING
        photos:
          parameterType: STRING
        quantised:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        thresholds:
          parameterType: STRING
        train_set:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        scored:
          parameterType: STRING
  comp-evaluate-stage-4:
    executorLabel: exec-evaluate-stage-4
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        exported:
          parameterType: STRING
        photos:
          parameterType: STRING
        quantised:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        thresholds:
          parameterType: STRING
        train_set:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        scored:
          parameterType: STRING
  comp-exit-handler-1:
    dag:
      tasks:
        begin-stage:
          cachingOptions: {}
          componentRef:
            name: comp-begin-stage
          inputs:
            parameters:
              afresh:
                componentInputParameter: pipelinechannel--afresh
              augment:
                componentInputParameter: pipelinechannel--augment
              budget:
                componentInputParameter: pipelinechannel--budget
              checks:
                componentInputParameter: pipelinechannel--checks
              cluster:
                runtimeValue:
                  constant: '{"host": null, "namespace": null, "image": "espalier:0.1.0",
                    "store": null, "git_remote": null, "pods": {}}'
              compress:
                componentInputParameter: pipelinechannel--compress
              data:
                componentInputParameter: pipelinechannel--data
              fleet:
                componentInputParameter: pipelinechannel--fleet
              gate:
                componentInputParameter: pipelinechannel--gate
              int8:
                componentInputParameter: pipelinechannel--int8
              latency_ms:
                componentInputParameter: pipelinechannel--latency_ms
              model:
                componentInputParameter: pipelinechannel--model
              profiles:
                componentInputParameter: pipelinechannel--profiles
              recipes:
                runtimeValue:
                  constant: '["baseline", "finalist-1", "finalist-2", "champion"]'
              registry:
                componentInputParameter: pipelinechannel--registry
              report:
                componentInputParameter: pipelinechannel--report
              resume:
                componentInputParameter: pipelinechannel--resume
              run:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              runtimes:
                componentInputParameter: pipelinechannel--runtimes
              search:
                componentInputParameter: pipelinechannel--search
              select:
                componentInputParameter: pipelinechannel--select
              split:
                componentInputParameter: pipelinechannel--split
              store:
                componentInputParameter: pipelinechannel--store
              thresholds:
                componentInputParameter: pipelinechannel--thresholds
              train:
                componentInputParameter: pipelinechannel--train
              variants:
                runtimeValue:
                  constant: '{}'
              warm_start:
                componentInputParameter: pipelinechannel--warm_start
              weights:
                componentInputParameter: pipelinechannel--weights
          taskInfo:
            name: begin
        condition-2:
          componentRef:
            name: comp-condition-2
          dependentTasks:
          - begin-stage
          inputs:
            parameters:
              pipelinechannel--augment:
                componentInputParameter: pipelinechannel--augment
              pipelinechannel--begin-stage-Output:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: begin-stage
              pipelinechannel--begin-stage-champion:
                taskOutputParameter:
                  outputParameterKey: champion
                  producerTask: begin-stage
              pipelinechannel--begin-stage-code:
                taskOutputParameter:
                  outputParameterKey: code
                  producerTask: begin-stage
              pipelinechannel--begin-stage-record:
                taskOutputParameter:
                  outputParameterKey: record
                  producerTask: begin-stage
              pipelinechannel--budget:
                componentInputParameter: pipelinechannel--budget
              pipelinechannel--checks:
                componentInputParameter: pipelinechannel--checks
              pipelinechannel--compress:
                componentInputParameter: pipelinechannel--compress
              pipelinechannel--data:
                componentInputParameter: pipelinechannel--data
              pipelinechannel--fleet:
                componentInputParameter: pipelinechannel--fleet
              pipelinechannel--gate:
                componentInputParameter: pipelinechannel--gate
              pipelinechannel--int8:
                componentInputParameter: pipelinechannel--int8
              pipelinechannel--latency_ms:
                componentInputParameter: pipelinechannel--latency_ms
              pipelinechannel--model:
                componentInputParameter: pipelinechannel--model
              pipelinechannel--profiles:
                componentInputParameter: pipelinechannel--profiles
              pipelinechannel--registry:
                componentInputParameter: pipelinechannel--registry
              pipelinechannel--report:
                componentInputParameter: pipelinechannel--report
              pipelinechannel--resume:
                componentInputParameter: pipelinechannel--resume
              pipelinechannel--runtimes:
                componentInputParameter: pipelinechannel--runtimes
              pipelinechannel--search:
                componentInputParameter: pipelinechannel--search
              pipelinechannel--select:
                componentInputParameter: pipelinechannel--select
              pipelinechannel--split:
                componentInputParameter: pipelinechannel--split
              pipelinechannel--store:
                componentInputParameter: pipelinechannel--store
              pipelinechannel--thresholds:
                componentInputParameter: pipelinechannel--thresholds
              pipelinechannel--train:
                componentInputParameter: pipelinechannel--train
              pipelinechannel--weights:
                componentInputParameter: pipelinechannel--weights
          taskInfo:
            name: changed
          triggerPolicy:
            condition: inputs.parameter_values['pipelinechannel--begin-stage-Output']
              == 'yes'
    inputDefinitions:
      parameters:
        pipelinechannel--afresh:
          parameterType: BOOLEAN
        pipelinechannel--augment:
          parameterType: STRING
        pipelinechannel--budget:
          parameterType: STRING
        pipelinechannel--checks:
          parameterType: STRING
        pipelinechannel--compress:
          parameterType: STRING
        pipelinechannel--data:
          parameterType: STRING
        pipelinechannel--fleet:
          parameterType: STRING
        pipelinechannel--gate:
          parameterType: STRING
        pipelinechannel--int8:
          parameterType: STRING
        pipelinechannel--latency_ms:
          parameterType: STRING
        pipelinechannel--model:
          parameterType: STRING
        pipelinechannel--profiles:
          parameterType: STRING
        pipelinechannel--registry:
          parameterType: STRING
        pipelinechannel--report:
          parameterType: STRING
        pipelinechannel--resume:
          parameterType: STRING
        pipelinechannel--runtimes:
          parameterType: STRING
        pipelinechannel--search:
          parameterType: STRING
        pipelinechannel--select:
          parameterType: STRING
        pipelinechannel--split:
          parameterType: STRING
        pipelinechannel--store:
          parameterType: STRING
        pipelinechannel--thresholds:
          parameterType: STRING
        pipelinechannel--train:
          parameterType: STRING
        pipelinechannel--warm_start:
          parameterType: STRING
        pipelinechannel--weights:
          parameterType: STRING
  comp-export-stage:
    executorLabel: exec-export-stage
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        distilled:
          parameterType: STRING
        photos:
          parameterType: STRING
        pruned:
          parameterType: STRING
        redistilled:
          parameterType: STRING
        runtimes:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        train_course:
          parameterType: STRING
        trained:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        exported:
          parameterType: STRING
  comp-export-stage-2:
    executorLabel: exec-export-stage-2
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        distilled:
          parameterType: STRING
        photos:
          parameterType: STRING
        pruned:
          parameterType: STRING
        redistilled:
          parameterType: STRING
        runtimes:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        train_course:
          parameterType: STRING
        trained:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        exported:
          parameterType: STRING
  comp-export-stage-3:
    executorLabel: exec-export-stage-3
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        distilled:
          parameterType: STRING
        photos:
          parameterType: STRING
        pruned:
          parameterType: STRING
        redistilled:
          parameterType: STRING
        runtimes:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        train_course:
          parameterType: STRING
        trained:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        exported:
          parameterType: STRING
  comp-export-stage-4:
    executorLabel: exec-export-stage-4
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        distilled:
          parameterType: STRING
        photos:
          parameterType: STRING
        pruned:
          parameterType: STRING
        redistilled:
          parameterType: STRING
        runtimes:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        train_course:
          parameterType: STRING
        trained:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        exported:
          parameterType: STRING
  comp-finish-stage:
    executorLabel: exec-finish-stage
    inputDefinitions:
      parameters:
        augment:
          parameterType: STRING
        budget:
          parameterType: STRING
        built:
          parameterType: STRING
        checks:
          parameterType: STRING
        cluster:
          parameterType: STRING
        compress:
          parameterType: STRING
        data:
          parameterType: STRING
        fleet:
          parameterType: STRING
        gate:
          parameterType: STRING
        int8:
          parameterType: STRING
        latency_ms:
          parameterType: STRING
        model:
          parameterType: STRING
        profiles:
          parameterType: STRING
        recipes:
          parameterType: STRING
        record:
          parameterType: STRING
        registry:
          parameterType: STRING
        report:
          parameterType: STRING
        resume:
          parameterType: STRING
        run:
          parameterType: STRING
        runtimes:
          parameterType: STRING
        search:
          parameterType: STRING
        select:
          parameterType: STRING
        split:
          parameterType: STRING
        store:
          parameterType: STRING
        thresholds:
          parameterType: STRING
        train:
          parameterType: STRING
        variants:
          parameterType: STRING
        warm_start:
          parameterType: STRING
        weights:
          parameterType: STRING
  comp-gate-stage:
    executorLabel: exec-gate-stage
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        fleet:
          parameterType: STRING
        gate:
          parameterType: STRING
        photos:
          parameterType: STRING
        registry:
          parameterType: STRING
        store:
          parameterType: STRING
        test_set:
          parameterType: STRING
        winner:
          parameterType: STRING
    outputDefinitions:
      parameters:
        decision:
          parameterType: STRING
  comp-ingest-stage:
    executorLabel: exec-ingest-stage
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        data:
          parameterType: STRING
        source_digest:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      parameters:
        photos:
          parameterType: STRING
        tables:
          parameterType: STRING
  comp-measure-stage:
    executorLabel: exec-measure-stage
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        photos:
          parameterType: STRING
        scored:
          parameterType: STRING
        store:
          parameterType: STRING
        train_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        candidates:
          parameterType: STRING
        latency:
          parameterType: STRING
  comp-notify-stage:
    executorLabel: exec-notify-stage
    inputDefinitions:
      parameters:
        run:
          parameterType: STRING
        store:
          parameterType: STRING
  comp-plan-stage:
    executorLabel: exec-plan-stage
    inputDefinitions:
      parameters:
        approval:
          parameterType: STRING
        baseline_course:
          parameterType: STRING
        baseline_model:
          parameterType: STRING
        budget:
          parameterType: STRING
        code:
          parameterType: STRING
        compress:
          parameterType: STRING
        history:
          parameterType: STRING
        latency_ms:
          parameterType: STRING
        model:
          parameterType: STRING
        outside:
          parameterType: STRING
        photos:
          parameterType: STRING
        shortlist:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        train_set:
          parameterType: STRING
        variants:
          parameterType: STRING
        version:
          parameterType: STRING
    outputDefinitions:
      parameters:
        distil_course:
          parameterType: STRING
        prune_course:
          parameterType: STRING
        redistil_course:
          parameterType: STRING
        sparsify_course:
          parameterType: STRING
        teacher_course:
          parameterType: STRING
        train_course:
          parameterType: STRING
  comp-plan-stage-2:
    executorLabel: exec-plan-stage-2
    inputDefinitions:
      parameters:
        approval:
          parameterType: STRING
        baseline_course:
          parameterType: STRING
        baseline_model:
          parameterType: STRING
        budget:
          parameterType: STRING
        code:
          parameterType: STRING
        compress:
          parameterType: STRING
        history:
          parameterType: STRING
        latency_ms:
          parameterType: STRING
        model:
          parameterType: STRING
        outside:
          parameterType: STRING
        photos:
          parameterType: STRING
        shortlist:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        train_set:
          parameterType: STRING
        variants:
          parameterType: STRING
        version:
          parameterType: STRING
    outputDefinitions:
      parameters:
        distil_course:
          parameterType: STRING
        prune_course:
          parameterType: STRING
        redistil_course:
          parameterType: STRING
        sparsify_course:
          parameterType: STRING
        teacher_course:
          parameterType: STRING
        train_course:
          parameterType: STRING
  comp-plan-stage-3:
    executorLabel: exec-plan-stage-3
    inputDefinitions:
      parameters:
        approval:
          parameterType: STRING
        baseline_course:
          parameterType: STRING
        baseline_model:
          parameterType: STRING
        budget:
          parameterType: STRING
        code:
          parameterType: STRING
        compress:
          parameterType: STRING
        history:
          parameterType: STRING
        latency_ms:
          parameterType: STRING
        model:
          parameterType: STRING
        outside:
          parameterType: STRING
        photos:
          parameterType: STRING
        shortlist:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        train_set:
          parameterType: STRING
        variants:
          parameterType: STRING
        version:
          parameterType: STRING
    outputDefinitions:
      parameters:
        distil_course:
          parameterType: STRING
        prune_course:
          parameterType: STRING
        redistil_course:
          parameterType: STRING
        sparsify_course:
          parameterType: STRING
        teacher_course:
          parameterType: STRING
        train_course:
          parameterType: STRING
  comp-plan-stage-4:
    executorLabel: exec-plan-stage-4
    inputDefinitions:
      parameters:
        approval:
          parameterType: STRING
        baseline_course:
          parameterType: STRING
        baseline_model:
          parameterType: STRING
        budget:
          parameterType: STRING
        code:
          parameterType: STRING
        compress:
          parameterType: STRING
        history:
          parameterType: STRING
        latency_ms:
          parameterType: STRING
        model:
          parameterType: STRING
        outside:
          parameterType: STRING
        photos:
          parameterType: STRING
        shortlist:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        train_set:
          parameterType: STRING
        variants:
          parameterType: STRING
        version:
          parameterType: STRING
    outputDefinitions:
      parameters:
        distil_course:
          parameterType: STRING
        prune_course:
          parameterType: STRING
        redistil_course:
          parameterType: STRING
        sparsify_course:
          parameterType: STRING
        teacher_course:
          parameterType: STRING
        train_course:
          parameterType: STRING
  comp-propose-stage:
    executorLabel: exec-propose-stage
    inputDefinitions:
      parameters:
        approval:
          parameterType: STRING
        budget:
          parameterType: STRING
        code:
          parameterType: STRING
        extra_set:
          parameterType: STRING
        latency_ms:
          parameterType: STRING
        model:
          parameterType: STRING
        outside:
          parameterType: STRING
        photos:
          parameterType: STRING
        recipes:
          parameterType: STRING
        search:
          parameterType: STRING
        select:
          parameterType: STRING
        store:
          parameterType: STRING
        train_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        baseline_course:
          parameterType: STRING
        proposals:
          parameterType: STRING
  comp-prune-stage:
    executorLabel: exec-prune-stage
    inputDefinitions:
      parameters:
        augment:
          parameterType: STRING
        code:
          parameterType: STRING
        extra_set:
          parameterType: STRING
        photos:
          parameterType: STRING
        prune_course:
          parameterType: STRING
        resume:
          parameterType: STRING
        slot:
          parameterType: STRING
        sparse:
          parameterType: STRING
        store:
          parameterType: STRING
        train:
          parameterType: STRING
        train_set:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        pruned:
          parameterType: STRING
  comp-prune-stage-2:
    executorLabel: exec-prune-stage-2
    inputDefinitions:
      parameters:
        augment:
          parameterType: STRING
        code:
          parameterType: STRING
        extra_set:
          parameterType: STRING
        photos:
          parameterType: STRING
        prune_course:
          parameterType: STRING
        resume:
          parameterType: STRING
        slot:
          parameterType: STRING
        sparse:
          parameterType: STRING
        store:
          parameterType: STRING
        train:
          parameterType: STRING
        train_set:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        pruned:
          parameterType: STRING
  comp-quantise-stage:
    executorLabel: exec-quantise-stage
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        exported:
          parameterType: STRING
        int8:
          parameterType: STRING
        photos:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        train_set:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        quantised:
          parameterType: STRING
  comp-quantise-stage-2:
    executorLabel: exec-quantise-stage-2
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        exported:
          parameterType: STRING
        int8:
          parameterType: STRING
        photos:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        train_set:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        quantised:
          parameterType: STRING
  comp-quantise-stage-3:
    executorLabel: exec-quantise-stage-3
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        exported:
          parameterType: STRING
        int8:
          parameterType: STRING
        photos:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        train_set:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        quantised:
          parameterType: STRING
  comp-quantise-stage-4:
    executorLabel: exec-quantise-stage-4
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        exported:
          parameterType: STRING
        int8:
          parameterType: STRING
        photos:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        train_set:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        quantised:
          parameterType: STRING
  comp-register-stage:
    executorLabel: exec-register-stage
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        decision:
          parameterType: STRING
        gate:
          parameterType: STRING
        photos:
          parameterType: STRING
        registry:
          parameterType: STRING
        store:
          parameterType: STRING
        test_set:
          parameterType: STRING
        winner:
          parameterType: STRING
    outputDefinitions:
      parameters:
        registration:
          parameterType: STRING
  comp-report-stage:
    executorLabel: exec-report-stage
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        history:
          parameterType: STRING
        photos:
          parameterType: STRING
        registration:
          parameterType: STRING
        report:
          parameterType: STRING
        rollouts:
          parameterType: STRING
        store:
          parameterType: STRING
        validation:
          parameterType: STRING
        winner:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        page:
          artifactType:
            schemaTitle: system.HTML
            schemaVersion: 0.0.1
      parameters:
        summary:
          parameterType: STRING
  comp-rollout-stage:
    executorLabel: exec-rollout-stage
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        fleet:
          parameterType: STRING
        registration:
          parameterType: STRING
        registry:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      parameters:
        rollouts:
          parameterType: STRING
  comp-screen-stage:
    executorLabel: exec-screen-stage
    inputDefinitions:
      parameters:
        augment:
          parameterType: STRING
        budget:
          parameterType: STRING
        code:
          parameterType: STRING
        extra_set:
          parameterType: STRING
        photos:
          parameterType: STRING
        proposals:
          parameterType: STRING
        resume:
          parameterType: STRING
        search:
          parameterType: STRING
        store:
          parameterType: STRING
        train:
          parameterType: STRING
        train_set:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        shortlist:
          parameterType: STRING
  comp-select-stage:
    executorLabel: exec-select-stage
    inputDefinitions:
      parameters:
        augment:
          parameterType: STRING
        budget:
          parameterType: STRING
        code:
          parameterType: STRING
        compress:
          parameterType: STRING
        data:
          parameterType: STRING
        device_profiles:
          parameterType: STRING
        distilled:
          parameterType: STRING
        int8:
          parameterType: STRING
        latency:
          parameterType: STRING
        latency_ms:
          parameterType: STRING
        model:
          parameterType: STRING
        profiles:
          parameterType: STRING
        pruned:
          parameterType: STRING
        recipes:
          parameterType: STRING
        redistilled:
          parameterType: STRING
        scored:
          parameterType: STRING
        search:
          parameterType: STRING
        select:
          parameterType: STRING
        shortlist:
          parameterType: STRING
        split:
          parameterType: STRING
        store:
          parameterType: STRING
        teachers:
          parameterType: STRING
        thresholds:
          parameterType: STRING
        train:
          parameterType: STRING
        trained:
          parameterType: STRING
        variants:
          parameterType: STRING
        version:
          parameterType: STRING
        warm_start:
          parameterType: STRING
        weights:
          parameterType: STRING
    outputDefinitions:
      parameters:
        winner:
          parameterType: STRING
  comp-snapshot-stage:
    executorLabel: exec-snapshot-stage
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        data:
          parameterType: STRING
        profiles:
          parameterType: STRING
        recipes:
          parameterType: STRING
        registry:
          parameterType: STRING
        store:
          parameterType: STRING
        variants:
          parameterType: STRING
        warm_start:
          parameterType: STRING
        weights:
          parameterType: STRING
    outputDefinitions:
      parameters:
        device_profiles:
          parameterType: STRING
        outside:
          parameterType: STRING
        source_digest:
          parameterType: STRING
  comp-sparsify-stage:
    executorLabel: exec-sparsify-stage
    inputDefinitions:
      parameters:
        augment:
          parameterType: STRING
        code:
          parameterType: STRING
        distilled:
          parameterType: STRING
        extra_set:
          parameterType: STRING
        photos:
          parameterType: STRING
        resume:
          parameterType: STRING
        slot:
          parameterType: STRING
        sparsify_course:
          parameterType: STRING
        store:
          parameterType: STRING
        train:
          parameterType: STRING
        train_set:
          parameterType: STRING
        trained:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        sparse:
          parameterType: STRING
  comp-sparsify-stage-2:
    executorLabel: exec-sparsify-stage-2
    inputDefinitions:
      parameters:
        augment:
          parameterType: STRING
        code:
          parameterType: STRING
        distilled:
          parameterType: STRING
        extra_set:
          parameterType: STRING
        photos:
          parameterType: STRING
        resume:
          parameterType: STRING
        slot:
          parameterType: STRING
        sparsify_course:
          parameterType: STRING
        store:
          parameterType: STRING
        train:
          parameterType: STRING
        train_set:
          parameterType: STRING
        trained:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        sparse:
          parameterType: STRING
  comp-split-stage:
    executorLabel: exec-split-stage
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        photos:
          parameterType: STRING
        split:
          parameterType: STRING
        store:
          parameterType: STRING
        tables:
          parameterType: STRING
    outputDefinitions:
      parameters:
        history:
          parameterType: STRING
        test_set:
          parameterType: STRING
        train_set:
          parameterType: STRING
        val_set:
          parameterType: STRING
        version:
          parameterType: STRING
  comp-train-stage:
    executorLabel: exec-train-stage
    inputDefinitions:
      parameters:
        augment:
          parameterType: STRING
        code:
          parameterType: STRING
        extra_set:
          parameterType: STRING
        photos:
          parameterType: STRING
        resume:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        train:
          parameterType: STRING
        train_course:
          parameterType: STRING
        train_set:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        trained:
          parameterType: STRING
  comp-train-stage-2:
    executorLabel: exec-train-stage-2
    inputDefinitions:
      parameters:
        augment:
          parameterType: STRING
        code:
          parameterType: STRING
        extra_set:
          parameterType: STRING
        photos:
          parameterType: STRING
        resume:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        train:
          parameterType: STRING
        train_course:
          parameterType: STRING
        train_set:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        trained:
          parameterType: STRING
  comp-train-stage-3:
    executorLabel: exec-train-stage-3
    inputDefinitions:
      parameters:
        augment:
          parameterType: STRING
        code:
          parameterType: STRING
        extra_set:
          parameterType: STRING
        photos:
          parameterType: STRING
        resume:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        train:
          parameterType: STRING
        train_course:
          parameterType: STRING
        train_set:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        trained:
          parameterType: STRING
  comp-train-stage-4:
    executorLabel: exec-train-stage-4
    inputDefinitions:
      parameters:
        augment:
          parameterType: STRING
        code:
          parameterType: STRING
        extra_set:
          parameterType: STRING
        photos:
          parameterType: STRING
        resume:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        train:
          parameterType: STRING
        train_course:
          parameterType: STRING
        train_set:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        trained:
          parameterType: STRING
  comp-validate-stage:
    executorLabel: exec-validate-stage
    inputDefinitions:
      parameters:
        checks:
          parameterType: STRING
        code:
          parameterType: STRING
        history:
          parameterType: STRING
        model:
          parameterType: STRING
        store:
          parameterType: STRING
        tables:
          parameterType: STRING
        version:
          parameterType: STRING
    outputDefinitions:
      parameters:
        approval:
          parameterType: STRING
        validation:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-augment-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - augment_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef augment_stage(store: str, code: str, augment: str, model: str,\
          \ photos: str, train_set: str, approval: str, extra_set: OutputPath(str),\
          \ preview: OutputPath(str)):\n    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('augment', arguments)\n\n"
        image: espalier:0.1.0
    exec-baseline-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - baseline_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef baseline_stage(store: str, code: str, train: str, augment: str,\
          \ resume: str, baseline_course: str, photos: str, train_set: str, extra_set:\
          \ str, val_set: str, baseline_model: OutputPath(str)):\n    arguments =\
          \ dict(locals())\n    from espalier_pipelines.cluster.pods import run_step\n\
          \    return run_step('baseline', arguments)\n\n"
        image: espalier:0.1.0
    exec-begin-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - begin_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef begin_stage(store: str, run: str, afresh: bool, data: str, split:\
          \ str, checks: str, variants: str, recipes: str, latency_ms: str, profiles:\
          \ str, search: str, budget: str, warm_start: str, weights: str, model: str,\
          \ augment: str, train: str, compress: str, resume: str, runtimes: str, int8:\
          \ str, thresholds: str, select: str, gate: str, registry: str, report: str,\
          \ fleet: str, cluster: str, code: OutputPath(str), record: OutputPath(str),\
          \ champion: OutputPath(str)) -> str:\n    arguments = dict(locals())\n \
          \   from espalier_pipelines.cluster.pods import run_step\n    return run_step('begin',\
          \ arguments)\n\n"
        image: espalier:0.1.0
    exec-distil-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - distil_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef distil_stage(store: str, code: str, slot: str, train: str, augment:\
          \ str, resume: str, distil_course: str, teachers: str, trained: str, photos:\
          \ str, train_set: str, extra_set: str, val_set: str, distilled: OutputPath(str)):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('distil', arguments)\n\n"
        image: espalier:0.1.0
    exec-distil-stage-2:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - distil_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef distil_stage(store: str, code: str, slot: str, train: str, augment:\
          \ str, resume: str, distil_course: str, teachers: str, trained: str, photos:\
          \ str, train_set: str, extra_set: str, val_set: str, distilled: OutputPath(str)):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('distil', arguments)\n\n"
        image: espalier:0.1.0
    exec-evaluate-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - evaluate_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef evaluate_stage(store: str, code: str, slot: str, thresholds:\
          \ str, exported: str, quantised: str, photos: str, train_set: str, val_set:\
          \ str, scored: OutputPath(str)):\n    arguments = dict(locals())\n    from\
          \ espalier_pipelines.cluster.pods import run_step\n    return run_step('evaluate',\
          \ arguments)\n\n"
        image: espalier:0.1.0
    exec-evaluate-stage-2:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - evaluate_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef evaluate_stage(store: str, code: str, slot: str, thresholds:\
          \ str, exported: str, quantised: str, photos: str, train_set: str, val_set:\
          \ str, scored: OutputPath(str)):\n    arguments = dict(locals())\n    from\
          \ espalier_pipelines.cluster.pods import run_step\n    return run_step('evaluate',\
          \ arguments)\n\n"
        image: espalier:0.1.0
    exec-evaluate-stage-3:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - evaluate_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef evaluate_stage(store: str, code: str, slot: str, thresholds:\
          \ str, exported: str, quantised: str, photos: str, train_set: str, val_set:\
          \ str, scored: OutputPath(str)):\n    arguments = dict(locals())\n    from\
          \ espalier_pipelines.cluster.pods import run_step\n    return run_step('evaluate',\
          \ arguments)\n\n"
        image: espalier:0.1.0
    exec-evaluate-stage-4:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - evaluate_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef evaluate_stage(store: str, code: str, slot: str, thresholds:\
          \ str, exported: str, quantised: str, photos: str, train_set: str, val_set:\
          \ str, scored: OutputPath(str)):\n    arguments = dict(locals())\n    from\
          \ espalier_pipelines.cluster.pods import run_step\n    return run_step('evaluate',\
          \ arguments)\n\n"
        image: espalier:0.1.0
    exec-export-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - export_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef export_stage(store: str, code: str, slot: str, runtimes: str,\
          \ train_course: str, trained: str, distilled: str, pruned: str, redistilled:\
          \ str, photos: str, val_set: str, exported: OutputPath(str)):\n    arguments\
          \ = dict(locals())\n    from espalier_pipelines.cluster.pods import run_step\n\
          \    return run_step('export', arguments)\n\n"
        image: espalier:0.1.0
    exec-export-stage-2:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - export_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef export_stage(store: str, code: str, slot: str, runtimes: str,\
          \ train_course: str, trained: str, distilled: str, pruned: str, redistilled:\
          \ str, photos: str, val_set: str, exported: OutputPath(str)):\n    arguments\
          \ = dict(locals())\n    from espalier_pipelines.cluster.pods import run_step\n\
          \    return run_step('export', arguments)\n\n"
        image: espalier:0.1.0
    exec-export-stage-3:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - export_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef export_stage(store: str, code: str, slot: str, runtimes: str,\
          \ train_course: str, trained: str, distilled: str, pruned: str, redistilled:\
          \ str, photos: str, val_set: str, exported: OutputPath(str)):\n    arguments\
          \ = dict(locals())\n    from espalier_pipelines.cluster.pods import run_step\n\
          \    return run_step('export', arguments)\n\n"
        image: espalier:0.1.0
    exec-export-stage-4:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - export_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef export_stage(store: str, code: str, slot: str, runtimes: str,\
          \ train_course: str, trained: str, distilled: str, pruned: str, redistilled:\
          \ str, photos: str, val_set: str, exported: OutputPath(str)):\n    arguments\
          \ = dict(locals())\n    from espalier_pipelines.cluster.pods import run_step\n\
          \    return run_step('export', arguments)\n\n"
        image: espalier:0.1.0
    exec-finish-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - finish_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef finish_stage(store: str, run: str, record: str, built: str, data:\
          \ str, split: str, checks: str, variants: str, recipes: str, latency_ms:\
          \ str, profiles: str, search: str, budget: str, warm_start: str, weights:\
          \ str, model: str, augment: str, train: str, compress: str, resume: str,\
          \ runtimes: str, int8: str, thresholds: str, select: str, gate: str, registry:\
          \ str, report: str, fleet: str, cluster: str):\n    arguments = dict(locals())\n\
          \    from espalier_pipelines.cluster.pods import run_step\n    return run_step('finish',\
          \ arguments)\n\n"
        image: espalier:0.1.0
    exec-gate-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - gate_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef gate_stage(store: str, code: str, gate: str, registry: str, fleet:\
          \ str, winner: str, photos: str, test_set: str, decision: OutputPath(str)):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('gate', arguments)\n\n"
        image: espalier:0.1.0
    exec-ingest-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - ingest_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef ingest_stage(store: str, code: str, data: str, source_digest:\
          \ str, tables: OutputPath(str), photos: OutputPath(str)):\n    arguments\
          \ = dict(locals())\n    from espalier_pipelines.cluster.pods import run_step\n\
          \    return run_step('ingest', arguments)\n\n"
        image: espalier:0.1.0
    exec-measure-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - measure_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef measure_stage(store: str, code: str, scored: str, photos: str,\
          \ train_set: str, latency: OutputPath(str), candidates: OutputPath(str)):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('measure', arguments)\n\n"
        image: espalier:0.1.0
    exec-notify-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - notify_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef notify_stage(store: str, run: str):\n    arguments = dict(locals())\n\
          \    from espalier_pipelines.cluster.pods import run_step\n    return run_step('notify',\
          \ arguments)\n\n"
        image: espalier:0.1.0
    exec-plan-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - plan_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef plan_stage(store: str, code: str, slot: str, model: str, variants:\
          \ str, compress: str, budget: str, latency_ms: str, outside: str, shortlist:\
          \ str, baseline_course: str, baseline_model: str, history: str, version:\
          \ str, photos: str, train_set: str, approval: str, train_course: OutputPath(str),\
          \ teacher_course: OutputPath(str), distil_course: OutputPath(str), sparsify_course:\
          \ OutputPath(str), prune_course: OutputPath(str), redistil_course: OutputPath(str)):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('plan', arguments)\n\n"
        image: espalier:0.1.0
    exec-plan-stage-2:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - plan_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef plan_stage(store: str, code: str, slot: str, model: str, variants:\
          \ str, compress: str, budget: str, latency_ms: str, outside: str, shortlist:\
          \ str, baseline_course: str, baseline_model: str, history: str, version:\
          \ str, photos: str, train_set: str, approval: str, train_course: OutputPath(str),\
          \ teacher_course: OutputPath(str), distil_course: OutputPath(str), sparsify_course:\
          \ OutputPath(str), prune_course: OutputPath(str), redistil_course: OutputPath(str)):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('plan', arguments)\n\n"
        image: espalier:0.1.0
    exec-plan-stage-3:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - plan_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef plan_stage(store: str, code: str, slot: str, model: str, variants:\
          \ str, compress: str, budget: str, latency_ms: str, outside: str, shortlist:\
          \ str, baseline_course: str, baseline_model: str, history: str, version:\
          \ str, photos: str, train_set: str, approval: str, train_course: OutputPath(str),\
          \ teacher_course: OutputPath(str), distil_course: OutputPath(str), sparsify_course:\
          \ OutputPath(str), prune_course: OutputPath(str), redistil_course: OutputPath(str)):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('plan', arguments)\n\n"
        image: espalier:0.1.0
    exec-plan-stage-4:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - plan_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef plan_stage(store: str, code: str, slot: str, model: str, variants:\
          \ str, compress: str, budget: str, latency_ms: str, outside: str, shortlist:\
          \ str, baseline_course: str, baseline_model: str, history: str, version:\
          \ str, photos: str, train_set: str, approval: str, train_course: OutputPath(str),\
          \ teacher_course: OutputPath(str), distil_course: OutputPath(str), sparsify_course:\
          \ OutputPath(str), prune_course: OutputPath(str), redistil_course: OutputPath(str)):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('plan', arguments)\n\n"
        image: espalier:0.1.0
    exec-propose-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - propose_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef propose_stage(store: str, code: str, search: str, budget: str,\
          \ select: str, recipes: str, model: str, latency_ms: str, outside: str,\
          \ photos: str, train_set: str, approval: str, extra_set: str, proposals:\
          \ OutputPath(str), baseline_course: OutputPath(str)):\n    arguments = dict(locals())\n\
          \    from espalier_pipelines.cluster.pods import run_step\n    return run_step('propose',\
          \ arguments)\n\n"
        image: espalier:0.1.0
    exec-prune-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - prune_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef prune_stage(store: str, code: str, slot: str, train: str, augment:\
          \ str, resume: str, prune_course: str, sparse: str, photos: str, train_set:\
          \ str, extra_set: str, val_set: str, pruned: OutputPath(str)):\n    arguments\
          \ = dict(locals())\n    from espalier_pipelines.cluster.pods import run_step\n\
          \    return run_step('prune', arguments)\n\n"
        image: espalier:0.1.0
    exec-prune-stage-2:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - prune_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef prune_stage(store: str, code: str, slot: str, train: str, augment:\
          \ str, resume: str, prune_course: str, sparse: str, photos: str, train_set:\
          \ str, extra_set: str, val_set: str, pruned: OutputPath(str)):\n    arguments\
          \ = dict(locals())\n    from espalier_pipelines.cluster.pods import run_step\n\
          \    return run_step('prune', arguments)\n\n"
        image: espalier:0.1.0
    exec-quantise-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - quantise_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef quantise_stage(store: str, code: str, slot: str, int8: str, exported:\
          \ str, photos: str, train_set: str, val_set: str, quantised: OutputPath(str)):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('quantise', arguments)\n\n"
        image: espalier:0.1.0
    exec-quantise-stage-2:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - quantise_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef quantise_stage(store: str, code: str, slot: str, int8: str, exported:\
          \ str, photos: str, train_set: str, val_set: str, quantised: OutputPath(str)):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('quantise', arguments)\n\n"
        image: espalier:0.1.0
    exec-quantise-stage-3:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - quantise_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef quantise_stage(store: str, code: str, slot: str, int8: str, exported:\
          \ str, photos: str, train_set: str, val_set: str, quantised: OutputPath(str)):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('quantise', arguments)\n\n"
        image: espalier:0.1.0
    exec-quantise-stage-4:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - quantise_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef quantise_stage(store: str, code: str, slot: str, int8: str, exported:\
          \ str, photos: str, train_set: str, val_set: str, quantised: OutputPath(str)):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('quantise', arguments)\n\n"
        image: espalier:0.1.0
    exec-register-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - register_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef register_stage(store: str, code: str, gate: str, registry: str,\
          \ winner: str, decision: str, photos: str, test_set: str, registration:\
          \ OutputPath(str)):\n    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('register', arguments)\n\n"
        image: espalier:0.1.0
    exec-report-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - report_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef report_stage(store: str, code: str, report: str, validation:\
          \ str, winner: str, registration: str, rollouts: str, history: str, photos:\
          \ str, summary: OutputPath(str), metrics: Output[Metrics], page: Output[HTML]):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('report', arguments)\n\n"
        image: espalier:0.1.0
    exec-rollout-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - rollout_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef rollout_stage(store: str, code: str, fleet: str, registry: str,\
          \ registration: str, rollouts: OutputPath(str)):\n    arguments = dict(locals())\n\
          \    from espalier_pipelines.cluster.pods import run_step\n    return run_step('rollout',\
          \ arguments)\n\n"
        image: espalier:0.1.0
    exec-screen-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - screen_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef screen_stage(store: str, code: str, train: str, augment: str,\
          \ search: str, budget: str, resume: str, proposals: str, photos: str, train_set:\
          \ str, extra_set: str, val_set: str, shortlist: OutputPath(str)):\n    arguments\
          \ = dict(locals())\n    from espalier_pipelines.cluster.pods import run_step\n\
          \    return run_step('screen', arguments)\n\n"
        image: espalier:0.1.0
    exec-select-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - select_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef select_stage(store: str, code: str, select: str, latency_ms:\
          \ str, profiles: str, data: str, split: str, variants: str, recipes: str,\
          \ weights: str, warm_start: str, search: str, budget: str, model: str, augment:\
          \ str, train: str, compress: str, int8: str, thresholds: str, version: str,\
          \ device_profiles: str, shortlist: str, trained: str, teachers: str, distilled:\
          \ str, pruned: str, redistilled: str, scored: str, latency: str, winner:\
          \ OutputPath(str)):\n    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('select', arguments)\n\n"
        image: espalier:0.1.0
    exec-snapshot-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - snapshot_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef snapshot_stage(store: str, code: str, data: str, variants: str,\
          \ recipes: str, weights: str, profiles: str, warm_start: str, registry:\
          \ str, source_digest: OutputPath(str), outside: OutputPath(str), device_profiles:\
          \ OutputPath(str)):\n    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('snapshot', arguments)\n\n"
        image: espalier:0.1.0
    exec-sparsify-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - sparsify_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef sparsify_stage(store: str, code: str, slot: str, train: str,\
          \ augment: str, resume: str, sparsify_course: str, trained: str, distilled:\
          \ str, photos: str, train_set: str, extra_set: str, val_set: str, sparse:\
          \ OutputPath(str)):\n    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('sparsify', arguments)\n\n"
        image: espalier:0.1.0
    exec-sparsify-stage-2:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - sparsify_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef sparsify_stage(store: str, code: str, slot: str, train: str,\
          \ augment: str, resume: str, sparsify_course: str, trained: str, distilled:\
          \ str, photos: str, train_set: str, extra_set: str, val_set: str, sparse:\
          \ OutputPath(str)):\n    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('sparsify', arguments)\n\n"
        image: espalier:0.1.0
    exec-split-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - split_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef split_stage(store: str, code: str, split: str, tables: str, photos:\
          \ str, version: OutputPath(str), train_set: OutputPath(str), val_set: OutputPath(str),\
          \ test_set: OutputPath(str), history: OutputPath(str)):\n    arguments =\
          \ dict(locals())\n    from espalier_pipelines.cluster.pods import run_step\n\
          \    return run_step('split', arguments)\n\n"
        image: espalier:0.1.0
    exec-train-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - train_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef train_stage(store: str, code: str, slot: str, train: str, augment:\
          \ str, resume: str, train_course: str, photos: str, train_set: str, extra_set:\
          \ str, val_set: str, trained: OutputPath(str)):\n    arguments = dict(locals())\n\
          \    from espalier_pipelines.cluster.pods import run_step\n    return run_step('train',\
          \ arguments)\n\n"
        image: espalier:0.1.0
    exec-train-stage-2:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - train_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef train_stage(store: str, code: str, slot: str, train: str, augment:\
          \ str, resume: str, train_course: str, photos: str, train_set: str, extra_set:\
          \ str, val_set: str, trained: OutputPath(str)):\n    arguments = dict(locals())\n\
          \    from espalier_pipelines.cluster.pods import run_step\n    return run_step('train',\
          \ arguments)\n\n"
        image: espalier:0.1.0
    exec-train-stage-3:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - train_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef train_stage(store: str, code: str, slot: str, train: str, augment:\
          \ str, resume: str, train_course: str, photos: str, train_set: str, extra_set:\
          \ str, val_set: str, trained: OutputPath(str)):\n    arguments = dict(locals())\n\
          \    from espalier_pipelines.cluster.pods import run_step\n    return run_step('train',\
          \ arguments)\n\n"
        image: espalier:0.1.0
    exec-train-stage-4:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - train_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef train_stage(store: str, code: str, slot: str, train: str, augment:\
          \ str, resume: str, train_course: str, photos: str, train_set: str, extra_set:\
          \ str, val_set: str, trained: OutputPath(str)):\n    arguments = dict(locals())\n\
          \    from espalier_pipelines.cluster.pods import run_step\n    return run_step('train',\
          \ arguments)\n\n"
        image: espalier:0.1.0
    exec-validate-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - validate_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef validate_stage(store: str, code: str, checks: str, model: str,\
          \ tables: str, history: str, version: str, validation: OutputPath(str),\
          \ approval: OutputPath(str)):\n    arguments = dict(locals())\n    from\
          \ espalier_pipelines.cluster.pods import run_step\n    return run_step('validate',\
          \ arguments)\n\n"
        image: espalier:0.1.0
pipelineInfo:
  description: From labelled photos to a detector on the fleet
  name: espalier
root:
  dag:
    tasks:
      exit-handler-1:
        componentRef:
          name: comp-exit-handler-1
        inputs:
          parameters:
            pipelinechannel--afresh:
              componentInputParameter: afresh
            pipelinechannel--augment:
              componentInputParameter: augment
            pipelinechannel--budget:
              componentInputParameter: budget
            pipelinechannel--checks:
              componentInputParameter: checks
            pipelinechannel--compress:
              componentInputParameter: compress
            pipelinechannel--data:
              componentInputParameter: data
            pipelinechannel--fleet:
              componentInputParameter: fleet
            pipelinechannel--gate:
              componentInputParameter: gate
            pipelinechannel--int8:
              componentInputParameter: int8
            pipelinechannel--latency_ms:
              componentInputParameter: latency_ms
            pipelinechannel--model:
              componentInputParameter: model
            pipelinechannel--profiles:
              componentInputParameter: profiles
            pipelinechannel--registry:
              componentInputParameter: registry
            pipelinechannel--report:
              componentInputParameter: report
            pipelinechannel--resume:
              componentInputParameter: resume
            pipelinechannel--runtimes:
              componentInputParameter: runtimes
            pipelinechannel--search:
              componentInputParameter: search
            pipelinechannel--select:
              componentInputParameter: select
            pipelinechannel--split:
              componentInputParameter: split
            pipelinechannel--store:
              componentInputParameter: store
            pipelinechannel--thresholds:
              componentInputParameter: thresholds
            pipelinechannel--train:
              componentInputParameter: train
            pipelinechannel--warm_start:
              componentInputParameter: warm_start
            pipelinechannel--weights:
              componentInputParameter: weights
        taskInfo:
          name: exit-handler-1
      notify-stage:
        cachingOptions: {}
        componentRef:
          name: comp-notify-stage
        dependentTasks:
        - exit-handler-1
        inputs:
          parameters:
            run:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            store:
              componentInputParameter: store
        taskInfo:
          name: notify
        triggerPolicy:
          strategy: ALL_UPSTREAM_TASKS_COMPLETED
  inputDefinitions:
    parameters:
      afresh:
        defaultValue: false
        isOptional: true
        parameterType: BOOLEAN
      augment:
        defaultValue: '{"balance": 0.1, "paste": 0.0, "mosaic": 1.0, "zoom": null,
          "shift": 0.1, "mirror": true, "top_down": false, "colour_critical": false,
          "hue": null, "saturation": null, "brightness": null}'
        isOptional: true
        parameterType: STRING
      budget:
        defaultValue: '{"seconds": null, "steps": {}, "finalists": 2, "screens": true}'
        isOptional: true
        parameterType: STRING
      checks:
        defaultValue: '{"max_lost": 0.2, "min_class_boxes": 3, "max_imbalance": 50.0,
          "max_tiny": 0.2, "min_sharpness": 0.1, "min_brightness": 0.04, "max_brightness":
          0.94, "max_drift": 0.4, "strict": false}'
        isOptional: true
        parameterType: STRING
      compress:
        defaultValue: '{"length": null, "control": false}'
        isOptional: true
        parameterType: STRING
      data:
        defaultValue: '{"source": "data/raw", "classes": {}, "unlabelled": "leave_out"}'
        isOptional: true
        parameterType: STRING
      fleet:
        defaultValue: '{"groups": [], "waves": [0.02, 0.25, 1.0], "soak_seconds":
          1800.0, "patience_seconds": 1800.0, "min_frames": 100, "min_objects": 10,
          "tolerance": 0.05, "max_latency_ms": null, "url": null}'
        isOptional: true
        parameterType: STRING
      gate:
        defaultValue: '{"min_map50": 0.25, "margin": 0.01, "min_speedup": 0.1, "class_drop":
          0.2, "class_floors": {}, "min_class_boxes": 20, "min_groups": 8}'
        isOptional: true
        parameterType: STRING
      int8:
        defaultValue: '{"enabled": true, "max_loss": 0.01, "photos": 64}'
        isOptional: true
        parameterType: STRING
      latency_ms:
        defaultValue: 'null'
        isOptional: true
        parameterType: STRING
      model:
        defaultValue: '{"size": null, "tile": null, "tile_overlap": 0.2, "iou": 0.6}'
        isOptional: true
        parameterType: STRING
      profiles:
        defaultValue: '{}'
        isOptional: true
        parameterType: STRING
      registry:
        defaultValue: '{"store": "registry", "mlflow": null, "model": "detector"}'
        isOptional: true
        parameterType: STRING
      report:
        defaultValue: '{"heatmaps": true}'
        isOptional: true
        parameterType: STRING
      resume:
        defaultValue: '{"folder": "outputs/resume", "seconds": 60.0}'
        isOptional: true
        parameterType: STRING
      runtimes:
        defaultValue: '["onnxruntime", "openvino", "ncnn"]'
        isOptional: true
        parameterType: STRING
      search:
        defaultValue: '{"baseline": "yolo11n", "speedup": 6.0, "papers": null, "screen":
          0.08}'
        isOptional: true
        parameterType: STRING
      select:
        defaultValue: '{"by": "speed", "margin": 0.01}'
        isOptional: true
        parameterType: STRING
      split:
        defaultValue: '{"val": 0.15, "test": 0.15, "group_pattern": null, "find_copies":
          true, "supplied": "mend", "ledger": "main", "seed": 0}'
        isOptional: true
        parameterType: STRING
      store:
        defaultValue: ''
        isOptional: true
        parameterType: STRING
      thresholds:
        defaultValue: '{"recall": null, "class_recall": {}}'
        isOptional: true
        parameterType: STRING
      train:
        defaultValue: '{"epochs": null, "batch": null, "optimiser": null, "learning_rate":
          null, "momentum": null, "weight_decay": null, "mosaic_until": null, "steps":
          null, "patience": 10, "seed": 0, "device": "auto", "precision": "auto",
          "threads": null, "processes": 1, "capture": true, "compile": null}'
        isOptional: true
        parameterType: STRING
      warm_start:
        defaultValue: 'null'
        isOptional: true
        parameterType: STRING
      weights:
        defaultValue: '{}'
        isOptional: true
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
---
platforms:
  kubernetes:
    deploymentSpec:
      executors:
        exec-augment-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-baseline-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-begin-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
          - keyToEnv:
            - envVar: ESPALIER_FLEET_TOKEN
              secretKey: ESPALIER_FLEET_TOKEN
            - envVar: ESPALIER_FLEET_CA
              secretKey: ESPALIER_FLEET_CA
            - envVar: ESPALIER_GIT_TOKEN
              secretKey: ESPALIER_GIT_TOKEN
            - envVar: ESPALIER_NOTIFY_URL
              secretKey: ESPALIER_NOTIFY_URL
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            optional: true
            secretName: espalier-release
            secretNameParameter:
              runtimeValue:
                constant: espalier-release
        exec-distil-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-distil-stage-2:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-evaluate-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-evaluate-stage-2:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-evaluate-stage-3:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-evaluate-stage-4:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-export-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-export-stage-2:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-export-stage-3:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-export-stage-4:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-finish-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
          - keyToEnv:
            - envVar: ESPALIER_FLEET_TOKEN
              secretKey: ESPALIER_FLEET_TOKEN
            - envVar: ESPALIER_FLEET_CA
              secretKey: ESPALIER_FLEET_CA
            - envVar: ESPALIER_GIT_TOKEN
              secretKey: ESPALIER_GIT_TOKEN
            - envVar: ESPALIER_NOTIFY_URL
              secretKey: ESPALIER_NOTIFY_URL
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            optional: true
            secretName: espalier-release
            secretNameParameter:
              runtimeValue:
                constant: espalier-release
        exec-gate-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
          - keyToEnv:
            - envVar: ESPALIER_FLEET_TOKEN
              secretKey: ESPALIER_FLEET_TOKEN
            - envVar: ESPALIER_FLEET_CA
              secretKey: ESPALIER_FLEET_CA
            - envVar: ESPALIER_GIT_TOKEN
              secretKey: ESPALIER_GIT_TOKEN
            - envVar: ESPALIER_NOTIFY_URL
              secretKey: ESPALIER_NOTIFY_URL
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            optional: true
            secretName: espalier-release
            secretNameParameter:
              runtimeValue:
                constant: espalier-release
        exec-ingest-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-measure-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-notify-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
          - keyToEnv:
            - envVar: ESPALIER_FLEET_TOKEN
              secretKey: ESPALIER_FLEET_TOKEN
            - envVar: ESPALIER_FLEET_CA
              secretKey: ESPALIER_FLEET_CA
            - envVar: ESPALIER_GIT_TOKEN
              secretKey: ESPALIER_GIT_TOKEN
            - envVar: ESPALIER_NOTIFY_URL
              secretKey: ESPALIER_NOTIFY_URL
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            optional: true
            secretName: espalier-release
            secretNameParameter:
              runtimeValue:
                constant: espalier-release
        exec-plan-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-plan-stage-2:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-plan-stage-3:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-plan-stage-4:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-propose-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-prune-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-prune-stage-2:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-quantise-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-quantise-stage-2:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-quantise-stage-3:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-quantise-stage-4:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-register-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
          - keyToEnv:
            - envVar: ESPALIER_FLEET_TOKEN
              secretKey: ESPALIER_FLEET_TOKEN
            - envVar: ESPALIER_FLEET_CA
              secretKey: ESPALIER_FLEET_CA
            - envVar: ESPALIER_GIT_TOKEN
              secretKey: ESPALIER_GIT_TOKEN
            - envVar: ESPALIER_NOTIFY_URL
              secretKey: ESPALIER_NOTIFY_URL
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            optional: true
            secretName: espalier-release
            secretNameParameter:
              runtimeValue:
                constant: espalier-release
        exec-report-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
          - keyToEnv:
            - envVar: ESPALIER_FLEET_TOKEN
              secretKey: ESPALIER_FLEET_TOKEN
            - envVar: ESPALIER_FLEET_CA
              secretKey: ESPALIER_FLEET_CA
            - envVar: ESPALIER_GIT_TOKEN
              secretKey: ESPALIER_GIT_TOKEN
            - envVar: ESPALIER_NOTIFY_URL
              secretKey: ESPALIER_NOTIFY_URL
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            optional: true
            secretName: espalier-release
            secretNameParameter:
              runtimeValue:
                constant: espalier-release
        exec-rollout-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
          - keyToEnv:
            - envVar: ESPALIER_FLEET_TOKEN
              secretKey: ESPALIER_FLEET_TOKEN
            - envVar: ESPALIER_FLEET_CA
              secretKey: ESPALIER_FLEET_CA
            - envVar: ESPALIER_GIT_TOKEN
              secretKey: ESPALIER_GIT_TOKEN
            - envVar: ESPALIER_NOTIFY_URL
              secretKey: ESPALIER_NOTIFY_URL
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            optional: true
            secretName: espalier-release
            secretNameParameter:
              runtimeValue:
                constant: espalier-release
        exec-screen-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-select-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-snapshot-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-sparsify-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-sparsify-stage-2:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-split-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-train-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-train-stage-2:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-train-stage-3:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-train-stage-4:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
        exec-validate-stage:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            optional: true
            secretName: espalier-s3
            secretNameParameter:
              runtimeValue:
                constant: espalier-s3
