# PIPELINE DEFINITION
# Name: ingest-stage
# Inputs:
#    code: str
#    data: str
#    source_digest: str
#    store: str
# Outputs:
#    photos: str
#    tables: str
components:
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
deploymentSpec:
  executors:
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
pipelineInfo:
  name: ingest-stage
root:
  dag:
    outputs:
      parameters:
        photos:
          valueFromParameter:
            outputParameterKey: photos
            producerSubtask: ingest-stage
        tables:
          valueFromParameter:
            outputParameterKey: tables
            producerSubtask: ingest-stage
    tasks:
      ingest-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-ingest-stage
        inputs:
          parameters:
            code:
              componentInputParameter: code
            data:
              componentInputParameter: data
            source_digest:
              componentInputParameter: source_digest
            store:
              componentInputParameter: store
        taskInfo:
          name: ingest-stage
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
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
