# PIPELINE DEFINITION
# Name: distil-stage
# Inputs:
#    augment: str
#    code: str
#    distil_course: str
#    extra_set: str
#    photos: str
#    resume: str
#    slot: str
#    store: str
#    teachers: str
#    train: str
#    train_set: str
#    trained: str
#    val_set: str
# Outputs:
#    distilled: str
components:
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
deploymentSpec:
  executors:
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
pipelineInfo:
  name: distil-stage
root:
  dag:
    outputs:
      parameters:
        distilled:
          valueFromParameter:
            outputParameterKey: distilled
            producerSubtask: distil-stage
    tasks:
      distil-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-distil-stage
        inputs:
          parameters:
            augment:
              componentInputParameter: augment
            code:
              componentInputParameter: code
            distil_course:
              componentInputParameter: distil_course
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
            teachers:
              componentInputParameter: teachers
            train:
              componentInputParameter: train
            train_set:
              componentInputParameter: train_set
            trained:
              componentInputParameter: trained
            val_set:
              componentInputParameter: val_set
        taskInfo:
          name: distil-stage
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
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
