# PIPELINE DEFINITION
# Name: train-stage
# Inputs:
#    augment: str
#    code: str
#    extra_set: str
#    photos: str
#    resume: str
#    slot: str
#    store: str
#    train: str
#    train_course: str
#    train_set: str
#    val_set: str
# Outputs:
#    trained: str
components:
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
deploymentSpec:
  executors:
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
pipelineInfo:
  name: train-stage
root:
  dag:
    outputs:
      parameters:
        trained:
          valueFromParameter:
            outputParameterKey: trained
            producerSubtask: train-stage
    tasks:
      train-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-train-stage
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
            resume:
              componentInputParameter: resume
            slot:
              componentInputParameter: slot
            store:
              componentInputParameter: store
            train:
              componentInputParameter: train
            train_course:
              componentInputParameter: train_course
            train_set:
              componentInputParameter: train_set
            val_set:
              componentInputParameter: val_set
        taskInfo:
          name: train-stage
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
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
