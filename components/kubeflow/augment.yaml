# PIPELINE DEFINITION
# Name: augment-stage
# Inputs:
#    approval: str
#    augment: str
#    code: str
#    model: str
#    photos: str
#    store: str
#    train_set: str
# Outputs:
#    extra_set: str
#    preview: str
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
pipelineInfo:
  name: augment-stage
root:
  dag:
    outputs:
      parameters:
        extra_set:
          valueFromParameter:
            outputParameterKey: extra_set
            producerSubtask: augment-stage
        preview:
          valueFromParameter:
            outputParameterKey: preview
            producerSubtask: augment-stage
    tasks:
      augment-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-augment-stage
        inputs:
          parameters:
            approval:
              componentInputParameter: approval
            augment:
              componentInputParameter: augment
            code:
              componentInputParameter: code
            model:
              componentInputParameter: model
            photos:
              componentInputParameter: photos
            store:
              componentInputParameter: store
            train_set:
              componentInputParameter: train_set
        taskInfo:
          name: augment-stage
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
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
