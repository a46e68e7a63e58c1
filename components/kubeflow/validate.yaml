# PIPELINE DEFINITION
# Name: validate-stage
# Inputs:
#    checks: str
#    code: str
#    history: str
#    model: str
#    store: str
#    tables: str
#    version: str
# Outputs:
#    approval: str
#    validation: str
components:
  comp-validate-stage:
    executorLabel: exec-validate-stage
    inputDefinitions:
      parameters:
        checks:
          parameterType: STRING
        code:
          parameterType: STRING
        history:
          parameterType: STRING
        model:
          parameterType: STRING
        store:
          parameterType: STRING
        tables:
          parameterType: STRING
        version:
          parameterType: STRING
    outputDefinitions:
      parameters:
        approval:
          parameterType: STRING
        validation:
          parameterType: STRING
deploymentSpec:
  executors:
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
          \ *\n\ndef validate_stage(store: str, code: str, checks: str, model: str,\
          \ tables: str, history: str, version: str, validation: OutputPath(str),\
          \ approval: OutputPath(str)):\n    arguments = dict(locals())\n    from\
          \ espalier_pipelines.cluster.pods import run_step\n    return run_step('validate',\
          \ arguments)\n\n"
        image: espalier:0.1.0
pipelineInfo:
  name: validate-stage
root:
  dag:
    outputs:
      parameters:
        approval:
          valueFromParameter:
            outputParameterKey: approval
            producerSubtask: validate-stage
        validation:
          valueFromParameter:
            outputParameterKey: validation
            producerSubtask: validate-stage
    tasks:
      validate-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-validate-stage
        inputs:
          parameters:
            checks:
              componentInputParameter: checks
            code:
              componentInputParameter: code
            history:
              componentInputParameter: history
            model:
              componentInputParameter: model
            store:
              componentInputParameter: store
            tables:
              componentInputParameter: tables
            version:
              componentInputParameter: version
        taskInfo:
          name: validate-stage
  inputDefinitions:
    parameters:
      checks:
        parameterType: STRING
      code:
        parameterType: STRING
      history:
        parameterType: STRING
      model:
        parameterType: STRING
      store:
        parameterType: STRING
      tables:
        parameterType: STRING
      version:
        parameterType: STRING
  outputDefinitions:
    parameters:
      approval:
        parameterType: STRING
      validation:
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
