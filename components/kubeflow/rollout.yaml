# PIPELINE DEFINITION
# Name: rollout-stage
# Inputs:
#    code: str
#    fleet: str
#    registration: str
#    registry: str
#    store: str
# Outputs:
#    rollouts: str
components:
  comp-rollout-stage:
    executorLabel: exec-rollout-stage
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        fleet:
          parameterType: STRING
        registration:
          parameterType: STRING
        registry:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      parameters:
        rollouts:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-rollout-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - rollout_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef rollout_stage(store: str, code: str, fleet: str, registry: str,\
          \ registration: str, rollouts: OutputPath(str)):\n    arguments = dict(locals())\n\
          \    from espalier_pipelines.cluster.pods import run_step\n    return run_step('rollout',\
          \ arguments)\n\n"
        image: espalier:0.1.0
pipelineInfo:
  name: rollout-stage
root:
  dag:
    outputs:
      parameters:
        rollouts:
          valueFromParameter:
            outputParameterKey: rollouts
            producerSubtask: rollout-stage
    tasks:
      rollout-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-rollout-stage
        inputs:
          parameters:
            code:
              componentInputParameter: code
            fleet:
              componentInputParameter: fleet
            registration:
              componentInputParameter: registration
            registry:
              componentInputParameter: registry
            store:
              componentInputParameter: store
        taskInfo:
          name: rollout-stage
  inputDefinitions:
    parameters:
      code:
        parameterType: STRING
      fleet:
        parameterType: STRING
      registration:
        parameterType: STRING
      registry:
        parameterType: STRING
      store:
        parameterType: STRING
  outputDefinitions:
    parameters:
      rollouts:
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
