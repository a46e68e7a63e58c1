# PIPELINE DEFINITION
# Name: gate-stage
# Inputs:
#    code: str
#    fleet: str
#    gate: str
#    photos: str
#    registry: str
#    store: str
#    test_set: str
#    winner: str
# Outputs:
#    decision: str
components:
  comp-gate-stage:
    executorLabel: exec-gate-stage
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        fleet:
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
        decision:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-gate-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - gate_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef gate_stage(store: str, code: str, gate: str, registry: str, fleet:\
          \ str, winner: str, photos: str, test_set: str, decision: OutputPath(str)):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('gate', arguments)\n\n"
        image: espalier:0.1.0
pipelineInfo:
  name: gate-stage
root:
  dag:
    outputs:
      parameters:
        decision:
          valueFromParameter:
            outputParameterKey: decision
            producerSubtask: gate-stage
    tasks:
      gate-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-gate-stage
        inputs:
          parameters:
            code:
              componentInputParameter: code
            fleet:
              componentInputParameter: fleet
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
          name: gate-stage
  inputDefinitions:
    parameters:
      code:
        parameterType: STRING
      fleet:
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
      decision:
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
