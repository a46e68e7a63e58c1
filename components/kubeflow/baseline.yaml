# PIPELINE DEFINITION
# Name: baseline-stage
# Inputs:
#    augment: str
#    baseline_course: str
#    code: str
#    extra_set: str
#    photos: str
#    resume: str
#    store: str
#    train: str
#    train_set: str
#    val_set: str
# Outputs:
#    baseline_model: str
components:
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
deploymentSpec:
  executors:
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
pipelineInfo:
  name: baseline-stage
root:
  dag:
    outputs:
      parameters:
        baseline_model:
          valueFromParameter:
            outputParameterKey: baseline_model
            producerSubtask: baseline-stage
    tasks:
      baseline-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-baseline-stage
        inputs:
          parameters:
            augment:
              componentInputParameter: augment
            baseline_course:
              componentInputParameter: baseline_course
            code:
              componentInputParameter: code
            extra_set:
              componentInputParameter: extra_set
            photos:
              componentInputParameter: photos
            resume:
              componentInputParameter: resume
            store:
              componentInputParameter: store
            train:
              componentInputParameter: train
            train_set:
              componentInputParameter: train_set
            val_set:
              componentInputParameter: val_set
        taskInfo:
          name: baseline-stage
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
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
