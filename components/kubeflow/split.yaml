# PIPELINE DEFINITION
# Name: split-stage
# Inputs:
#    code: str
#    photos: str
#    split: str
#    store: str
#    tables: str
# Outputs:
#    history: str
#    test_set: str
#    train_set: str
#    val_set: str
#    version: str
components:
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
deploymentSpec:
  executors:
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
pipelineInfo:
  name: split-stage
root:
  dag:
    outputs:
      parameters:
        history:
          valueFromParameter:
            outputParameterKey: history
            producerSubtask: split-stage
        test_set:
          valueFromParameter:
            outputParameterKey: test_set
            producerSubtask: split-stage
        train_set:
          valueFromParameter:
            outputParameterKey: train_set
            producerSubtask: split-stage
        val_set:
          valueFromParameter:
            outputParameterKey: val_set
            producerSubtask: split-stage
        version:
          valueFromParameter:
            outputParameterKey: version
            producerSubtask: split-stage
    tasks:
      split-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-split-stage
        inputs:
          parameters:
            code:
              componentInputParameter: code
            photos:
              componentInputParameter: photos
            split:
              componentInputParameter: split
            store:
              componentInputParameter: store
            tables:
              componentInputParameter: tables
        taskInfo:
          name: split-stage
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
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
