# PIPELINE DEFINITION
# Name: prune-stage
# Inputs:
#    augment: str
#    code: str
#    extra_set: str
#    photos: str
#    prune_course: str
#    resume: str
#    slot: str
#    sparse: str
#    store: str
#    train: str
#    train_set: str
#    val_set: str
# Outputs:
#    pruned: str
components:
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
deploymentSpec:
  executors:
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
pipelineInfo:
  name: prune-stage
root:
  dag:
    outputs:
      parameters:
        pruned:
          valueFromParameter:
            outputParameterKey: pruned
            producerSubtask: prune-stage
    tasks:
      prune-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-prune-stage
        inputs:
          parameters:
            augment:
              componentInputParameter: augment
            code:
              componentInputParameter: code
            extra_set:
              componentInputParameter: extra_set
            photos:
              componentInputParameter: photos
            prune_course:
              componentInputParameter: prune_course
            resume:
              componentInputParameter: resume
            slot:
              componentInputParameter: slot
            sparse:
              componentInputParameter: sparse
            store:
              componentInputParameter: store
            train:
              componentInputParameter: train
            train_set:
              componentInputParameter: train_set
            val_set:
              componentInputParameter: val_set
        taskInfo:
          name: prune-stage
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
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
