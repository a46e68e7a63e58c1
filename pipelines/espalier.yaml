# PIPELINE DEFINITION
# Name: espalier
# Description: From labelled photos to a registered detector
# Inputs:
#    augment: str [Default: '{"balance": 0.1, "paste": 0.0, "mosaic": 1.0, "zoom": 0.5, "shift": 0.1, "mirror": true, "top_down": false, "colour_critical": false, "hue": null, "saturation": null, "brightness": null}']
#    checks: str [Default: '{"max_lost": 0.2, "min_class_boxes": 3, "max_imbalance": 50.0, "max_tiny": 0.2, "min_sharpness": 0.1, "min_brightness": 0.04, "max_brightness": 0.94, "max_drift": 0.4, "strict": false}']
#    compress: str [Default: '{"length": null, "control": false}']
#    data: str [Default: '{"source": "data/raw", "classes": {}, "unlabelled": "leave_out"}']
#    gate: str [Default: '{"min_map50": 0.25, "margin": 0.01, "min_speedup": 0.1}']
#    model: str [Default: '{"size": 320, "tile": null, "tile_overlap": 0.2, "iou": 0.6}']
#    previous_history: str [Default: '']
#    previous_photos: str [Default: '']
#    registry: str [Default: '{"folder": "registry", "model": "detector"}']
#    resume: str [Default: '{"folder": "outputs/resume", "seconds": 60.0}']
#    select: str [Default: '{"margin": 0.01}']
#    split: str [Default: '{"val": 0.15, "test": 0.15, "group_pattern": null, "find_copies": true, "supplied": "mend", "ledger": "main", "seed": 0}']
#    train: str [Default: '{"epochs": null, "batch": null, "optimiser": null, "learning_rate": null, "momentum": null, "weight_decay": null, "mosaic_until": null, "steps": null, "patience": 10, "seed": 0, "device": "auto", "precision": "auto", "threads": null, "processes": 1, "capture": true, "compile": null}']
#    variants: str [Default: '{}']
#    weights: str [Default: '{}']
components:
  comp-augment-stage:
    executorLabel: exec-augment-stage
    inputDefinitions:
      artifacts:
        approval:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        photos:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        train_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        augment:
          parameterType: STRING
        model:
          parameterType: STRING
        slot:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        extra_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        preview:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-distil-stage:
    executorLabel: exec-distil-stage
    inputDefinitions:
      artifacts:
        distil_course:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        extra_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        photos:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        teachers:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        train_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        trained:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        val_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        augment:
          parameterType: STRING
        resume:
          parameterType: STRING
        slot:
          parameterType: STRING
        train:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        distilled:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-evaluate-stage:
    executorLabel: exec-evaluate-stage
    inputDefinitions:
      artifacts:
        exported:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        photos:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        val_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        slot:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        scores:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-export-stage:
    executorLabel: exec-export-stage
    inputDefinitions:
      artifacts:
        distilled:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        photos:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        pruned:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        redistilled:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        train_course:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        trained:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        val_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        slot:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        exported:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-gate-stage:
    executorLabel: exec-gate-stage
    inputDefinitions:
      artifacts:
        photos:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        test_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        winner:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        gate:
          parameterType: STRING
        registry:
          parameterType: STRING
        slot:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        decision:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-ingest-stage:
    executorLabel: exec-ingest-stage
    inputDefinitions:
      artifacts:
        source_digest:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        data:
          parameterType: STRING
        previous_photos:
          parameterType: STRING
        slot:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        photos:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        tables:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-measure-stage:
    executorLabel: exec-measure-stage
    inputDefinitions:
      artifacts:
        exported:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        photos:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        val_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        slot:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        latency:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-plan-stage:
    executorLabel: exec-plan-stage
    inputDefinitions:
      artifacts:
        approval:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        history:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        outside:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        photos:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        train_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        version:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        compress:
          parameterType: STRING
        model:
          parameterType: STRING
        slot:
          parameterType: STRING
        variants:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        distil_course:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        prune_course:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        redistil_course:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        sparsify_course:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        teacher_course:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        train_course:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-prune-stage:
    executorLabel: exec-prune-stage
    inputDefinitions:
      artifacts:
        extra_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        photos:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        prune_course:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        sparse:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        train_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        val_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        augment:
          parameterType: STRING
        resume:
          parameterType: STRING
        slot:
          parameterType: STRING
        train:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        pruned:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-redistil-stage:
    executorLabel: exec-redistil-stage
    inputDefinitions:
      artifacts:
        distilled:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        extra_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        photos:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        pruned:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        redistil_course:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        teachers:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        train_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        trained:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        val_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        augment:
          parameterType: STRING
        resume:
          parameterType: STRING
        slot:
          parameterType: STRING
        train:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        redistilled:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-register-stage:
    executorLabel: exec-register-stage
    inputDefinitions:
      artifacts:
        decision:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        winner:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        registry:
          parameterType: STRING
        slot:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        registration:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-report-stage:
    executorLabel: exec-report-stage
    inputDefinitions:
      artifacts:
        decision:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        registration:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        validation:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        winner:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        slot:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        report:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-select-stage:
    executorLabel: exec-select-stage
    inputDefinitions:
      artifacts:
        distilled_of_yolo11n:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        exported_of_yolo11n:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        latency_of_yolo11n:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        photos:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        pruned_of_yolo11n:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        redistilled_of_yolo11n:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        scores_of_yolo11n:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        train_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        trained_of_yolo11n:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        version:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        augment:
          parameterType: STRING
        compress:
          parameterType: STRING
        data:
          parameterType: STRING
        model:
          parameterType: STRING
        recipes:
          parameterType: STRING
        select:
          parameterType: STRING
        slot:
          parameterType: STRING
        split:
          parameterType: STRING
        train:
          parameterType: STRING
        variants:
          parameterType: STRING
        weights:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        winner:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-snapshot-stage:
    executorLabel: exec-snapshot-stage
    inputDefinitions:
      parameters:
        data:
          parameterType: STRING
        recipes:
          parameterType: STRING
        slot:
          parameterType: STRING
        variants:
          parameterType: STRING
        weights:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        outside:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        source_digest:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-sparsify-stage:
    executorLabel: exec-sparsify-stage
    inputDefinitions:
      artifacts:
        distilled:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        extra_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        photos:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        sparsify_course:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        train_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        trained:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        val_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        augment:
          parameterType: STRING
        resume:
          parameterType: STRING
        slot:
          parameterType: STRING
        train:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        sparse:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-split-stage:
    executorLabel: exec-split-stage
    inputDefinitions:
      artifacts:
        photos:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        tables:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        previous_history:
          parameterType: STRING
        slot:
          parameterType: STRING
        split:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        history:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        test_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        train_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        val_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        version:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-teacher-stage:
    executorLabel: exec-teacher-stage
    inputDefinitions:
      artifacts:
        extra_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        photos:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        teacher_course:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        train_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        val_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        augment:
          parameterType: STRING
        resume:
          parameterType: STRING
        slot:
          parameterType: STRING
        train:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        teachers:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-train-stage:
    executorLabel: exec-train-stage
    inputDefinitions:
      artifacts:
        extra_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        photos:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        train_course:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        train_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        val_set:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        augment:
          parameterType: STRING
        resume:
          parameterType: STRING
        slot:
          parameterType: STRING
        train:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        trained:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-validate-stage:
    executorLabel: exec-validate-stage
    inputDefinitions:
      artifacts:
        history:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        tables:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        version:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        checks:
          parameterType: STRING
        model:
          parameterType: STRING
        slot:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        approval:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        validation:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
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
          \ *\n\ndef augment_stage(slot: str, augment: str, model: str, photos: Input[Artifact],\
          \ train_set: Input[Artifact], approval: Input[Artifact], extra_set: Output[Artifact],\
          \ preview: Output[Artifact]):\n    arguments = dict(locals())\n    from\
          \ espalier_pipelines.kubeflow_stage import run_stage\n    run_stage('augment',\
          \ arguments)\n\n"
        image: espalier:latest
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
          \ *\n\ndef distil_stage(slot: str, train: str, augment: str, resume: str,\
          \ distil_course: Input[Artifact], teachers: Input[Artifact], trained: Input[Artifact],\
          \ photos: Input[Artifact], train_set: Input[Artifact], extra_set: Input[Artifact],\
          \ val_set: Input[Artifact], distilled: Output[Artifact]):\n    arguments\
          \ = dict(locals())\n    from espalier_pipelines.kubeflow_stage import run_stage\n\
          \    run_stage('distil', arguments)\n\n"
        image: espalier:latest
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
          \ *\n\ndef evaluate_stage(slot: str, exported: Input[Artifact], photos:\
          \ Input[Artifact], val_set: Input[Artifact], scores: Output[Artifact]):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.kubeflow_stage\
          \ import run_stage\n    run_stage('evaluate', arguments)\n\n"
        image: espalier:latest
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
          \ *\n\ndef export_stage(slot: str, train_course: Input[Artifact], trained:\
          \ Input[Artifact], distilled: Input[Artifact], pruned: Input[Artifact],\
          \ redistilled: Input[Artifact], photos: Input[Artifact], val_set: Input[Artifact],\
          \ exported: Output[Artifact]):\n    arguments = dict(locals())\n    from\
          \ espalier_pipelines.kubeflow_stage import run_stage\n    run_stage('export',\
          \ arguments)\n\n"
        image: espalier:latest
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
          \ *\n\ndef gate_stage(slot: str, gate: str, registry: str, winner: Input[Artifact],\
          \ photos: Input[Artifact], test_set: Input[Artifact], decision: Output[Artifact]):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.kubeflow_stage\
          \ import run_stage\n    run_stage('gate', arguments)\n\n"
        image: espalier:latest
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
          \ *\n\ndef ingest_stage(slot: str, data: str, previous_photos: str, source_digest:\
          \ Input[Artifact], tables: Output[Artifact], photos: Output[Artifact]):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.kubeflow_stage\
          \ import run_stage\n    run_stage('ingest', arguments)\n\n"
        image: espalier:latest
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
          \ *\n\ndef measure_stage(slot: str, exported: Input[Artifact], photos: Input[Artifact],\
          \ val_set: Input[Artifact], latency: Output[Artifact]):\n    arguments =\
          \ dict(locals())\n    from espalier_pipelines.kubeflow_stage import run_stage\n\
          \    run_stage('measure', arguments)\n\n"
        image: espalier:latest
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
          \ *\n\ndef plan_stage(slot: str, model: str, variants: str, compress: str,\
          \ outside: Input[Artifact], history: Input[Artifact], version: Input[Artifact],\
          \ photos: Input[Artifact], train_set: Input[Artifact], approval: Input[Artifact],\
          \ train_course: Output[Artifact], teacher_course: Output[Artifact], distil_course:\
          \ Output[Artifact], sparsify_course: Output[Artifact], prune_course: Output[Artifact],\
          \ redistil_course: Output[Artifact]):\n    arguments = dict(locals())\n\
          \    from espalier_pipelines.kubeflow_stage import run_stage\n    run_stage('plan',\
          \ arguments)\n\n"
        image: espalier:latest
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
          \ *\n\ndef prune_stage(slot: str, train: str, augment: str, resume: str,\
          \ prune_course: Input[Artifact], sparse: Input[Artifact], photos: Input[Artifact],\
          \ train_set: Input[Artifact], extra_set: Input[Artifact], val_set: Input[Artifact],\
          \ pruned: Output[Artifact]):\n    arguments = dict(locals())\n    from espalier_pipelines.kubeflow_stage\
          \ import run_stage\n    run_stage('prune', arguments)\n\n"
        image: espalier:latest
    exec-redistil-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - redistil_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef redistil_stage(slot: str, train: str, augment: str, resume: str,\
          \ redistil_course: Input[Artifact], teachers: Input[Artifact], trained:\
          \ Input[Artifact], distilled: Input[Artifact], pruned: Input[Artifact],\
          \ photos: Input[Artifact], train_set: Input[Artifact], extra_set: Input[Artifact],\
          \ val_set: Input[Artifact], redistilled: Output[Artifact]):\n    arguments\
          \ = dict(locals())\n    from espalier_pipelines.kubeflow_stage import run_stage\n\
          \    run_stage('redistil', arguments)\n\n"
        image: espalier:latest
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
          \ *\n\ndef register_stage(slot: str, registry: str, winner: Input[Artifact],\
          \ decision: Input[Artifact], registration: Output[Artifact]):\n    arguments\
          \ = dict(locals())\n    from espalier_pipelines.kubeflow_stage import run_stage\n\
          \    run_stage('register', arguments)\n\n"
        image: espalier:latest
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
          \ *\n\ndef report_stage(slot: str, validation: Input[Artifact], winner:\
          \ Input[Artifact], decision: Input[Artifact], registration: Input[Artifact],\
          \ report: Output[Artifact]):\n    arguments = dict(locals())\n    from espalier_pipelines.kubeflow_stage\
          \ import run_stage\n    run_stage('report', arguments)\n\n"
        image: espalier:latest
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
          \ *\n\ndef select_stage(slot: str, select: str, data: str, split: str, variants:\
          \ str, recipes: str, weights: str, model: str, augment: str, train: str,\
          \ compress: str, photos: Input[Artifact], train_set: Input[Artifact], version:\
          \ Input[Artifact], trained_of_yolo11n: Input[Artifact], distilled_of_yolo11n:\
          \ Input[Artifact], pruned_of_yolo11n: Input[Artifact], redistilled_of_yolo11n:\
          \ Input[Artifact], exported_of_yolo11n: Input[Artifact], latency_of_yolo11n:\
          \ Input[Artifact], scores_of_yolo11n: Input[Artifact], winner: Output[Artifact]):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.kubeflow_stage\
          \ import run_stage\n    run_stage('select', arguments)\n\n"
        image: espalier:latest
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
          \ *\n\ndef snapshot_stage(slot: str, data: str, variants: str, recipes:\
          \ str, weights: str, source_digest: Output[Artifact], outside: Output[Artifact]):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.kubeflow_stage\
          \ import run_stage\n    run_stage('snapshot', arguments)\n\n"
        image: espalier:latest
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
          \ *\n\ndef sparsify_stage(slot: str, train: str, augment: str, resume: str,\
          \ sparsify_course: Input[Artifact], trained: Input[Artifact], distilled:\
          \ Input[Artifact], photos: Input[Artifact], train_set: Input[Artifact],\
          \ extra_set: Input[Artifact], val_set: Input[Artifact], sparse: Output[Artifact]):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.kubeflow_stage\
          \ import run_stage\n    run_stage('sparsify', arguments)\n\n"
        image: espalier:latest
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
          \ *\n\ndef split_stage(slot: str, split: str, previous_history: str, tables:\
          \ Input[Artifact], photos: Input[Artifact], version: Output[Artifact], train_set:\
          \ Output[Artifact], val_set: Output[Artifact], test_set: Output[Artifact],\
          \ history: Output[Artifact]):\n    arguments = dict(locals())\n    from\
          \ espalier_pipelines.kubeflow_stage import run_stage\n    run_stage('split',\
          \ arguments)\n\n"
        image: espalier:latest
    exec-teacher-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - teacher_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef teacher_stage(slot: str, train: str, augment: str, resume: str,\
          \ teacher_course: Input[Artifact], photos: Input[Artifact], train_set: Input[Artifact],\
          \ extra_set: Input[Artifact], val_set: Input[Artifact], teachers: Output[Artifact]):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.kubeflow_stage\
          \ import run_stage\n    run_stage('teacher', arguments)\n\n"
        image: espalier:latest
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
          \ *\n\ndef train_stage(slot: str, train: str, augment: str, resume: str,\
          \ train_course: Input[Artifact], photos: Input[Artifact], train_set: Input[Artifact],\
          \ extra_set: Input[Artifact], val_set: Input[Artifact], trained: Output[Artifact]):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.kubeflow_stage\
          \ import run_stage\n    run_stage('train', arguments)\n\n"
        image: espalier:latest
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
          \ *\n\ndef validate_stage(slot: str, checks: str, model: str, tables: Input[Artifact],\
          \ history: Input[Artifact], version: Input[Artifact], validation: Output[Artifact],\
          \ approval: Output[Artifact]):\n    arguments = dict(locals())\n    from\
          \ espalier_pipelines.kubeflow_stage import run_stage\n    run_stage('validate',\
          \ arguments)\n\n"
        image: espalier:latest
pipelineInfo:
  description: From labelled photos to a registered detector
  name: espalier
root:
  dag:
    tasks:
      augment-stage:
        cachingOptions: {}
        componentRef:
          name: comp-augment-stage
        dependentTasks:
        - ingest-stage
        - split-stage
        - validate-stage
        inputs:
          artifacts:
            approval:
              taskOutputArtifact:
                outputArtifactKey: approval
                producerTask: validate-stage
            photos:
              taskOutputArtifact:
                outputArtifactKey: photos
                producerTask: ingest-stage
            train_set:
              taskOutputArtifact:
                outputArtifactKey: train_set
                producerTask: split-stage
          parameters:
            augment:
              componentInputParameter: augment
            model:
              componentInputParameter: model
            slot:
              runtimeValue:
                constant: ''
        taskInfo:
          name: augment
      distil-stage:
        cachingOptions: {}
        componentRef:
          name: comp-distil-stage
        dependentTasks:
        - augment-stage
        - ingest-stage
        - plan-stage
        - split-stage
        - teacher-stage
        - train-stage
        inputs:
          artifacts:
            distil_course:
              taskOutputArtifact:
                outputArtifactKey: distil_course
                producerTask: plan-stage
            extra_set:
              taskOutputArtifact:
                outputArtifactKey: extra_set
                producerTask: augment-stage
            photos:
              taskOutputArtifact:
                outputArtifactKey: photos
                producerTask: ingest-stage
            teachers:
              taskOutputArtifact:
                outputArtifactKey: teachers
                producerTask: teacher-stage
            train_set:
              taskOutputArtifact:
                outputArtifactKey: train_set
                producerTask: split-stage
            trained:
              taskOutputArtifact:
                outputArtifactKey: trained
                producerTask: train-stage
            val_set:
              taskOutputArtifact:
                outputArtifactKey: val_set
                producerTask: split-stage
          parameters:
            augment:
              componentInputParameter: augment
            resume:
              componentInputParameter: resume
            slot:
              runtimeValue:
                constant: yolo11n
            train:
              componentInputParameter: train
        retryPolicy:
          backoffDuration: 0s
          backoffFactor: 2.0
          backoffMaxDuration: 3600s
          maxRetryCount: 3
        taskInfo:
          name: distil yolo11n
      evaluate-stage:
        cachingOptions: {}
        componentRef:
          name: comp-evaluate-stage
        dependentTasks:
        - export-stage
        - ingest-stage
        - split-stage
        inputs:
          artifacts:
            exported:
              taskOutputArtifact:
                outputArtifactKey: exported
                producerTask: export-stage
            photos:
              taskOutputArtifact:
                outputArtifactKey: photos
                producerTask: ingest-stage
            val_set:
              taskOutputArtifact:
                outputArtifactKey: val_set
                producerTask: split-stage
          parameters:
            slot:
              runtimeValue:
                constant: yolo11n
        taskInfo:
          name: evaluate yolo11n
      export-stage:
        cachingOptions: {}
        componentRef:
          name: comp-export-stage
        dependentTasks:
        - distil-stage
        - ingest-stage
        - plan-stage
        - prune-stage
        - redistil-stage
        - split-stage
        - train-stage
        inputs:
          artifacts:
            distilled:
              taskOutputArtifact:
                outputArtifactKey: distilled
                producerTask: distil-stage
            photos:
              taskOutputArtifact:
                outputArtifactKey: photos
                producerTask: ingest-stage
            pruned:
              taskOutputArtifact:
                outputArtifactKey: pruned
                producerTask: prune-stage
            redistilled:
              taskOutputArtifact:
                outputArtifactKey: redistilled
                producerTask: redistil-stage
            train_course:
              taskOutputArtifact:
                outputArtifactKey: train_course
                producerTask: plan-stage
            trained:
              taskOutputArtifact:
                outputArtifactKey: trained
                producerTask: train-stage
            val_set:
              taskOutputArtifact:
                outputArtifactKey: val_set
                producerTask: split-stage
          parameters:
            slot:
              runtimeValue:
                constant: yolo11n
        taskInfo:
          name: export yolo11n
      gate-stage:
        cachingOptions: {}
        componentRef:
          name: comp-gate-stage
        dependentTasks:
        - ingest-stage
        - select-stage
        - split-stage
        inputs:
          artifacts:
            photos:
              taskOutputArtifact:
                outputArtifactKey: photos
                producerTask: ingest-stage
            test_set:
              taskOutputArtifact:
                outputArtifactKey: test_set
                producerTask: split-stage
            winner:
              taskOutputArtifact:
                outputArtifactKey: winner
                producerTask: select-stage
          parameters:
            gate:
              componentInputParameter: gate
            registry:
              componentInputParameter: registry
            slot:
              runtimeValue:
                constant: ''
        taskInfo:
          name: gate
      ingest-stage:
        cachingOptions: {}
        componentRef:
          name: comp-ingest-stage
        dependentTasks:
        - snapshot-stage
        inputs:
          artifacts:
            source_digest:
              taskOutputArtifact:
                outputArtifactKey: source_digest
                producerTask: snapshot-stage
          parameters:
            data:
              componentInputParameter: data
            previous_photos:
              componentInputParameter: previous_photos
            slot:
              runtimeValue:
                constant: ''
        taskInfo:
          name: ingest
      measure-stage:
        cachingOptions: {}
        componentRef:
          name: comp-measure-stage
        dependentTasks:
        - export-stage
        - ingest-stage
        - split-stage
        inputs:
          artifacts:
            exported:
              taskOutputArtifact:
                outputArtifactKey: exported
                producerTask: export-stage
            photos:
              taskOutputArtifact:
                outputArtifactKey: photos
                producerTask: ingest-stage
            val_set:
              taskOutputArtifact:
                outputArtifactKey: val_set
                producerTask: split-stage
          parameters:
            slot:
              runtimeValue:
                constant: yolo11n
        taskInfo:
          name: measure yolo11n
      plan-stage:
        cachingOptions: {}
        componentRef:
          name: comp-plan-stage
        dependentTasks:
        - ingest-stage
        - snapshot-stage
        - split-stage
        - validate-stage
        inputs:
          artifacts:
            approval:
              taskOutputArtifact:
                outputArtifactKey: approval
                producerTask: validate-stage
            history:
              taskOutputArtifact:
                outputArtifactKey: history
                producerTask: split-stage
            outside:
              taskOutputArtifact:
                outputArtifactKey: outside
                producerTask: snapshot-stage
            photos:
              taskOutputArtifact:
                outputArtifactKey: photos
                producerTask: ingest-stage
            train_set:
              taskOutputArtifact:
                outputArtifactKey: train_set
                producerTask: split-stage
            version:
              taskOutputArtifact:
                outputArtifactKey: version
                producerTask: split-stage
          parameters:
            compress:
              componentInputParameter: compress
            model:
              componentInputParameter: model
            slot:
              runtimeValue:
                constant: yolo11n
            variants:
              componentInputParameter: variants
        taskInfo:
          name: plan yolo11n
      prune-stage:
        cachingOptions: {}
        componentRef:
          name: comp-prune-stage
        dependentTasks:
        - augment-stage
        - ingest-stage
        - plan-stage
        - sparsify-stage
        - split-stage
        inputs:
          artifacts:
            extra_set:
              taskOutputArtifact:
                outputArtifactKey: extra_set
                producerTask: augment-stage
            photos:
              taskOutputArtifact:
                outputArtifactKey: photos
                producerTask: ingest-stage
            prune_course:
              taskOutputArtifact:
                outputArtifactKey: prune_course
                producerTask: plan-stage
            sparse:
              taskOutputArtifact:
                outputArtifactKey: sparse
                producerTask: sparsify-stage
            train_set:
              taskOutputArtifact:
                outputArtifactKey: train_set
                producerTask: split-stage
            val_set:
              taskOutputArtifact:
                outputArtifactKey: val_set
                producerTask: split-stage
          parameters:
            augment:
              componentInputParameter: augment
            resume:
              componentInputParameter: resume
            slot:
              runtimeValue:
                constant: yolo11n
            train:
              componentInputParameter: train
        retryPolicy:
          backoffDuration: 0s
          backoffFactor: 2.0
          backoffMaxDuration: 3600s
          maxRetryCount: 3
        taskInfo:
          name: prune yolo11n
      redistil-stage:
        cachingOptions: {}
        componentRef:
          name: comp-redistil-stage
        dependentTasks:
        - augment-stage
        - distil-stage
        - ingest-stage
        - plan-stage
        - prune-stage
        - split-stage
        - teacher-stage
        - train-stage
        inputs:
          artifacts:
            distilled:
              taskOutputArtifact:
                outputArtifactKey: distilled
                producerTask: distil-stage
            extra_set:
              taskOutputArtifact:
                outputArtifactKey: extra_set
                producerTask: augment-stage
            photos:
              taskOutputArtifact:
                outputArtifactKey: photos
                producerTask: ingest-stage
            pruned:
              taskOutputArtifact:
                outputArtifactKey: pruned
                producerTask: prune-stage
            redistil_course:
              taskOutputArtifact:
                outputArtifactKey: redistil_course
                producerTask: plan-stage
            teachers:
              taskOutputArtifact:
                outputArtifactKey: teachers
                producerTask: teacher-stage
            train_set:
              taskOutputArtifact:
                outputArtifactKey: train_set
                producerTask: split-stage
            trained:
              taskOutputArtifact:
                outputArtifactKey: trained
                producerTask: train-stage
            val_set:
              taskOutputArtifact:
                outputArtifactKey: val_set
                producerTask: split-stage
          parameters:
            augment:
              componentInputParameter: augment
            resume:
              componentInputParameter: resume
            slot:
              runtimeValue:
                constant: yolo11n
            train:
              componentInputParameter: train
        retryPolicy:
          backoffDuration: 0s
          backoffFactor: 2.0
          backoffMaxDuration: 3600s
          maxRetryCount: 3
        taskInfo:
          name: redistil yolo11n
      register-stage:
        cachingOptions: {}
        componentRef:
          name: comp-register-stage
        dependentTasks:
        - gate-stage
        - select-stage
        inputs:
          artifacts:
            decision:
              taskOutputArtifact:
                outputArtifactKey: decision
                producerTask: gate-stage
            winner:
              taskOutputArtifact:
                outputArtifactKey: winner
                producerTask: select-stage
          parameters:
            registry:
              componentInputParameter: registry
            slot:
              runtimeValue:
                constant: ''
        taskInfo:
          name: register
      report-stage:
        cachingOptions: {}
        componentRef:
          name: comp-report-stage
        dependentTasks:
        - gate-stage
        - register-stage
        - select-stage
        - validate-stage
        inputs:
          artifacts:
            decision:
              taskOutputArtifact:
                outputArtifactKey: decision
                producerTask: gate-stage
            registration:
              taskOutputArtifact:
                outputArtifactKey: registration
                producerTask: register-stage
            validation:
              taskOutputArtifact:
                outputArtifactKey: validation
                producerTask: validate-stage
            winner:
              taskOutputArtifact:
                outputArtifactKey: winner
                producerTask: select-stage
          parameters:
            slot:
              runtimeValue:
                constant: ''
        taskInfo:
          name: report
      select-stage:
        cachingOptions: {}
        componentRef:
          name: comp-select-stage
        dependentTasks:
        - distil-stage
        - evaluate-stage
        - export-stage
        - ingest-stage
        - measure-stage
        - prune-stage
        - redistil-stage
        - split-stage
        - train-stage
        inputs:
          artifacts:
            distilled_of_yolo11n:
              taskOutputArtifact:
                outputArtifactKey: distilled
                producerTask: distil-stage
            exported_of_yolo11n:
              taskOutputArtifact:
                outputArtifactKey: exported
                producerTask: export-stage
            latency_of_yolo11n:
              taskOutputArtifact:
                outputArtifactKey: latency
                producerTask: measure-stage
            photos:
              taskOutputArtifact:
                outputArtifactKey: photos
                producerTask: ingest-stage
            pruned_of_yolo11n:
              taskOutputArtifact:
                outputArtifactKey: pruned
                producerTask: prune-stage
            redistilled_of_yolo11n:
              taskOutputArtifact:
                outputArtifactKey: redistilled
                producerTask: redistil-stage
            scores_of_yolo11n:
              taskOutputArtifact:
                outputArtifactKey: scores
                producerTask: evaluate-stage
            train_set:
              taskOutputArtifact:
                outputArtifactKey: train_set
                producerTask: split-stage
            trained_of_yolo11n:
              taskOutputArtifact:
                outputArtifactKey: trained
                producerTask: train-stage
            version:
              taskOutputArtifact:
                outputArtifactKey: version
                producerTask: split-stage
          parameters:
            augment:
              componentInputParameter: augment
            compress:
              componentInputParameter: compress
            data:
              componentInputParameter: data
            model:
              componentInputParameter: model
            recipes:
              runtimeValue:
                constant: '["yolo11n"]'
            select:
              componentInputParameter: select
            slot:
              runtimeValue:
                constant: ''
            split:
              componentInputParameter: split
            train:
              componentInputParameter: train
            variants:
              componentInputParameter: variants
            weights:
              componentInputParameter: weights
        taskInfo:
          name: select
      snapshot-stage:
        cachingOptions: {}
        componentRef:
          name: comp-snapshot-stage
        inputs:
          parameters:
            data:
              componentInputParameter: data
            recipes:
              runtimeValue:
                constant: '["yolo11n"]'
            slot:
              runtimeValue:
                constant: ''
            variants:
              componentInputParameter: variants
            weights:
              componentInputParameter: weights
        taskInfo:
          name: snapshot
      sparsify-stage:
        cachingOptions: {}
        componentRef:
          name: comp-sparsify-stage
        dependentTasks:
        - augment-stage
        - distil-stage
        - ingest-stage
        - plan-stage
        - split-stage
        - train-stage
        inputs:
          artifacts:
            distilled:
              taskOutputArtifact:
                outputArtifactKey: distilled
                producerTask: distil-stage
            extra_set:
              taskOutputArtifact:
                outputArtifactKey: extra_set
                producerTask: augment-stage
            photos:
              taskOutputArtifact:
                outputArtifactKey: photos
                producerTask: ingest-stage
            sparsify_course:
              taskOutputArtifact:
                outputArtifactKey: sparsify_course
                producerTask: plan-stage
            train_set:
              taskOutputArtifact:
                outputArtifactKey: train_set
                producerTask: split-stage
            trained:
              taskOutputArtifact:
                outputArtifactKey: trained
                producerTask: train-stage
            val_set:
              taskOutputArtifact:
                outputArtifactKey: val_set
                producerTask: split-stage
          parameters:
            augment:
              componentInputParameter: augment
            resume:
              componentInputParameter: resume
            slot:
              runtimeValue:
                constant: yolo11n
            train:
              componentInputParameter: train
        retryPolicy:
          backoffDuration: 0s
          backoffFactor: 2.0
          backoffMaxDuration: 3600s
          maxRetryCount: 3
        taskInfo:
          name: sparsify yolo11n
      split-stage:
        cachingOptions: {}
        componentRef:
          name: comp-split-stage
        dependentTasks:
        - ingest-stage
        inputs:
          artifacts:
            photos:
              taskOutputArtifact:
                outputArtifactKey: photos
                producerTask: ingest-stage
            tables:
              taskOutputArtifact:
                outputArtifactKey: tables
                producerTask: ingest-stage
          parameters:
            previous_history:
              componentInputParameter: previous_history
            slot:
              runtimeValue:
                constant: ''
            split:
              componentInputParameter: split
        taskInfo:
          name: split
      teacher-stage:
        cachingOptions: {}
        componentRef:
          name: comp-teacher-stage
        dependentTasks:
        - augment-stage
        - ingest-stage
        - plan-stage
        - split-stage
        inputs:
          artifacts:
            extra_set:
              taskOutputArtifact:
                outputArtifactKey: extra_set
                producerTask: augment-stage
            photos:
              taskOutputArtifact:
                outputArtifactKey: photos
                producerTask: ingest-stage
            teacher_course:
              taskOutputArtifact:
                outputArtifactKey: teacher_course
                producerTask: plan-stage
            train_set:
              taskOutputArtifact:
                outputArtifactKey: train_set
                producerTask: split-stage
            val_set:
              taskOutputArtifact:
                outputArtifactKey: val_set
                producerTask: split-stage
          parameters:
            augment:
              componentInputParameter: augment
            resume:
              componentInputParameter: resume
            slot:
              runtimeValue:
                constant: yolo11n
            train:
              componentInputParameter: train
        retryPolicy:
          backoffDuration: 0s
          backoffFactor: 2.0
          backoffMaxDuration: 3600s
          maxRetryCount: 3
        taskInfo:
          name: teacher yolo11n
      train-stage:
        cachingOptions: {}
        componentRef:
          name: comp-train-stage
        dependentTasks:
        - augment-stage
        - ingest-stage
        - plan-stage
        - split-stage
        inputs:
          artifacts:
            extra_set:
              taskOutputArtifact:
                outputArtifactKey: extra_set
                producerTask: augment-stage
            photos:
              taskOutputArtifact:
                outputArtifactKey: photos
                producerTask: ingest-stage
            train_course:
              taskOutputArtifact:
                outputArtifactKey: train_course
                producerTask: plan-stage
            train_set:
              taskOutputArtifact:
                outputArtifactKey: train_set
                producerTask: split-stage
            val_set:
              taskOutputArtifact:
                outputArtifactKey: val_set
                producerTask: split-stage
          parameters:
            augment:
              componentInputParameter: augment
            resume:
              componentInputParameter: resume
            slot:
              runtimeValue:
                constant: yolo11n
            train:
              componentInputParameter: train
        retryPolicy:
          backoffDuration: 0s
          backoffFactor: 2.0
          backoffMaxDuration: 3600s
          maxRetryCount: 3
        taskInfo:
          name: train yolo11n
      validate-stage:
        cachingOptions: {}
        componentRef:
          name: comp-validate-stage
        dependentTasks:
        - ingest-stage
        - split-stage
        inputs:
          artifacts:
            history:
              taskOutputArtifact:
                outputArtifactKey: history
                producerTask: split-stage
            tables:
              taskOutputArtifact:
                outputArtifactKey: tables
                producerTask: ingest-stage
            version:
              taskOutputArtifact:
                outputArtifactKey: version
                producerTask: split-stage
          parameters:
            checks:
              componentInputParameter: checks
            model:
              componentInputParameter: model
            slot:
              runtimeValue:
                constant: ''
        taskInfo:
          name: validate
  inputDefinitions:
    parameters:
      augment:
        defaultValue: '{"balance": 0.1, "paste": 0.0, "mosaic": 1.0, "zoom": 0.5,
          "shift": 0.1, "mirror": true, "top_down": false, "colour_critical": false,
          "hue": null, "saturation": null, "brightness": null}'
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
      gate:
        defaultValue: '{"min_map50": 0.25, "margin": 0.01, "min_speedup": 0.1}'
        isOptional: true
        parameterType: STRING
      model:
        defaultValue: '{"size": 320, "tile": null, "tile_overlap": 0.2, "iou": 0.6}'
        isOptional: true
        parameterType: STRING
      previous_history:
        defaultValue: ''
        isOptional: true
        parameterType: STRING
      previous_photos:
        defaultValue: ''
        isOptional: true
        parameterType: STRING
      registry:
        defaultValue: '{"folder": "registry", "model": "detector"}'
        isOptional: true
        parameterType: STRING
      resume:
        defaultValue: '{"folder": "outputs/resume", "seconds": 60.0}'
        isOptional: true
        parameterType: STRING
      select:
        defaultValue: '{"margin": 0.01}'
        isOptional: true
        parameterType: STRING
      split:
        defaultValue: '{"val": 0.15, "test": 0.15, "group_pattern": null, "find_copies":
          true, "supplied": "mend", "ledger": "main", "seed": 0}'
        isOptional: true
        parameterType: STRING
      train:
        defaultValue: '{"epochs": null, "batch": null, "optimiser": null, "learning_rate":
          null, "momentum": null, "weight_decay": null, "mosaic_until": null, "steps":
          null, "patience": 10, "seed": 0, "device": "auto", "precision": "auto",
          "threads": null, "processes": 1, "capture": true, "compile": null}'
        isOptional: true
        parameterType: STRING
      variants:
        defaultValue: '{}'
        isOptional: true
        parameterType: STRING
      weights:
        defaultValue: '{}'
        isOptional: true
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
