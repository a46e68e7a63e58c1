# PIPELINE DEFINITION
# Name: quantise-stage
# Inputs:
#    code: str
#    exported: str
#    int8: str
#    photos: str
#    slot: str
#    store: str
#    train_set: str
#    val_set: str
# Outputs:
#    quantised: str
components:
  comp-quantise-stage:
    executorLabel: exec-quantise-stage
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        exported:
          parameterType: STRING
        int8:
          parameterType: STRING
        photos:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        train_set:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        quantised:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-quantise-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - quantise_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef quantise_stage(store: str, code: str, slot: str, int8: str, exported:\
          \ str, photos: str, train_set: str, val_set: str, quantised: OutputPath(str)):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('quantise', arguments)\n\n"
        image: espalier:0.1.0
pipelineInfo:
  name: quantise-stage
root:
  dag:
    outputs:
      parameters:
        quantised:
          valueFromParameter:
            outputParameterKey: quantised
            producerSubtask: quantise-stage
    tasks:
      quantise-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-quantise-stage
        inputs:
          parameters:
            code:
              componentInputParameter: code
            exported:
              componentInputParameter: exported
            int8:
              componentInputParameter: int8
            photos:
              componentInputParameter: photos
            slot:
              componentInputParameter: slot
            store:
              componentInputParameter: store
            train_set:
              componentInputParameter: train_set
            val_set:
              componentInputParameter: val_set
        taskInfo:
          name: quantise-stage
  inputDefinitions:
    parameters:
      code:
        parameterType: STRING
      exported:
        parameterType: STRING
      int8:
        parameterType: STRING
      photos:
        parameterType: STRING
      slot:
        parameterType: STRING
      store:
        parameterType: STRING
      train_set:
        parameterType: STRING
      val_set:
        parameterType: STRING
  outputDefinitions:
    parameters:
      quantised:
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
