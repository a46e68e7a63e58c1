# PIPELINE DEFINITION
# Name: measure-stage
# Inputs:
#    code: str
#    photos: str
#    scored: str
#    store: str
#    train_set: str
# Outputs:
#    candidates: str
#    latency: str
components:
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
deploymentSpec:
  executors:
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
pipelineInfo:
  name: measure-stage
root:
  dag:
    outputs:
      parameters:
        candidates:
          valueFromParameter:
            outputParameterKey: candidates
            producerSubtask: measure-stage
        latency:
          valueFromParameter:
            outputParameterKey: latency
            producerSubtask: measure-stage
    tasks:
      measure-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-measure-stage
        inputs:
          parameters:
            code:
              componentInputParameter: code
            photos:
              componentInputParameter: photos
            scored:
              componentInputParameter: scored
            store:
              componentInputParameter: store
            train_set:
              componentInputParameter: train_set
        taskInfo:
          name: measure-stage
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
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
