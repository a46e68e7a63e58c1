# PIPELINE DEFINITION
# Name: redistil-stage
# Inputs:
#    augment: str
#    code: str
#    distilled: str
#    extra_set: str
#    photos: str
#    pruned: str
#    redistil_course: str
#    resume: str
#    slot: str
#    store: str
#    teachers: str
#    train: str
#    train_set: str
#    trained: str
#    val_set: str
# Outputs:
#    redistilled: str
components:
  comp-redistil-stage:
    executorLabel: exec-redistil-stage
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
        pruned:
          parameterType: STRING
        redistil_course:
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
        redistilled:
          parameterType: STRING
deploymentSpec:
  executors:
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
          \ *\n\ndef redistil_stage(store: str, code: str, slot: str, train: str,\
          \ augment: str, resume: str, redistil_course: str, teachers: str, trained:\
          \ str, distilled: str, pruned: str, photos: str, train_set: str, extra_set:\
          \ str, val_set: str, redistilled: OutputPath(str)):\n    arguments = dict(locals())\n\
          \    from espalier_pipelines.cluster.pods import run_step\n    return run_step('redistil',\
          \ arguments)\n\n"
        image: espalier:0.1.0
pipelineInfo:
  name: redistil-stage
root:
  dag:
    outputs:
      parameters:
        redistilled:
          valueFromParameter:
            outputParameterKey: redistilled
            producerSubtask: redistil-stage
    tasks:
      redistil-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-redistil-stage
        inputs:
          parameters:
            augment:
              componentInputParameter: augment
            code:
              componentInputParameter: code
            distilled:
              componentInputParameter: distilled
            extra_set:
              componentInputParameter: extra_set
            photos:
              componentInputParameter: photos
            pruned:
              componentInputParameter: pruned
            redistil_course:
              componentInputParameter: redistil_course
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
          name: redistil-stage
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
      pruned:
        parameterType: STRING
      redistil_course:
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
      redistilled:
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
