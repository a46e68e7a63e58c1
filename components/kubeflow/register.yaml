# PIPELINE DEFINITION
# Name: register-stage
# Inputs:
#    code: str
#    decision: str
#    gate: str
#    photos: str
#    registry: str
#    store: str
#    test_set: str
#    winner: str
# Outputs:
#    registration: str
components:
  comp-register-stage:
    executorLabel: exec-register-stage
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        decision:
          parameterType: STRING
        gate:
          parameterType: STRING
        photos:
          parameterType: STRING
        registry:
          parameterType: STRING
        store:
          parameterType: STRING
        test_set:
          parameterType: STRING
        winner:
          parameterType: STRING
    outputDefinitions:
      parameters:
        registration:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-register-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - register_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef register_stage(store: str, code: str, gate: str, registry: str,\
          \ winner: str, decision: str, photos: str, test_set: str, registration:\
          \ OutputPath(str)):\n    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('register', arguments)\n\n"
        image: espalier:0.1.0
pipelineInfo:
  name: register-stage
root:
  dag:
    outputs:
      parameters:
        registration:
          valueFromParameter:
            outputParameterKey: registration
            producerSubtask: register-stage
    tasks:
      register-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-register-stage
        inputs:
          parameters:
            code:
              componentInputParameter: code
            decision:
              componentInputParameter: decision
            gate:
              componentInputParameter: gate
            photos:
              componentInputParameter: photos
            registry:
              componentInputParameter: registry
            store:
              componentInputParameter: store
            test_set:
              componentInputParameter: test_set
            winner:
              componentInputParameter: winner
        taskInfo:
          name: register-stage
  inputDefinitions:
    parameters:
      code:
        parameterType: STRING
      decision:
        parameterType: STRING
      gate:
        parameterType: STRING
      photos:
        parameterType: STRING
      registry:
        parameterType: STRING
      store:
        parameterType: STRING
      test_set:
        parameterType: STRING
      winner:
        parameterType: STRING
  outputDefinitions:
    parameters:
      registration:
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
