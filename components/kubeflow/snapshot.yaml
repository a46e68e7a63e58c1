# PIPELINE DEFINITION
# Name: snapshot-stage
# Inputs:
#    code: str
#    data: str
#    profiles: str
#    recipes: str
#    registry: str
#    store: str
#    variants: str
#    warm_start: str
#    weights: str
# Outputs:
#    device_profiles: str
#    outside: str
#    source_digest: str
components:
  comp-snapshot-stage:
    executorLabel: exec-snapshot-stage
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        data:
          parameterType: STRING
        profiles:
          parameterType: STRING
        recipes:
          parameterType: STRING
        registry:
          parameterType: STRING
        store:
          parameterType: STRING
        variants:
          parameterType: STRING
        warm_start:
          parameterType: STRING
        weights:
          parameterType: STRING
    outputDefinitions:
      parameters:
        device_profiles:
          parameterType: STRING
        outside:
          parameterType: STRING
        source_digest:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-snapshot-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - snapshot_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef snapshot_stage(store: str, code: str, data: str, variants: str,\
          \ recipes: str, weights: str, profiles: str, warm_start: str, registry:\
          \ str, source_digest: OutputPath(str), outside: OutputPath(str), device_profiles:\
          \ OutputPath(str)):\n    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('snapshot', arguments)\n\n"
        image: espalier:0.1.0
pipelineInfo:
  name: snapshot-stage
root:
  dag:
    outputs:
      parameters:
        device_profiles:
          valueFromParameter:
            outputParameterKey: device_profiles
            producerSubtask: snapshot-stage
        outside:
          valueFromParameter:
            outputParameterKey: outside
            producerSubtask: snapshot-stage
        source_digest:
          valueFromParameter:
            outputParameterKey: source_digest
            producerSubtask: snapshot-stage
    tasks:
      snapshot-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-snapshot-stage
        inputs:
          parameters:
            code:
              componentInputParameter: code
            data:
              componentInputParameter: data
            profiles:
              componentInputParameter: profiles
            recipes:
              componentInputParameter: recipes
            registry:
              componentInputParameter: registry
            store:
              componentInputParameter: store
            variants:
              componentInputParameter: variants
            warm_start:
              componentInputParameter: warm_start
            weights:
              componentInputParameter: weights
        taskInfo:
          name: snapshot-stage
  inputDefinitions:
    parameters:
      code:
        parameterType: STRING
      data:
        parameterType: STRING
      profiles:
        parameterType: STRING
      recipes:
        parameterType: STRING
      registry:
        parameterType: STRING
      store:
        parameterType: STRING
      variants:
        parameterType: STRING
      warm_start:
        parameterType: STRING
      weights:
        parameterType: STRING
  outputDefinitions:
    parameters:
      device_profiles:
        parameterType: STRING
      outside:
        parameterType: STRING
      source_digest:
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
