# PIPELINE DEFINITION
# Name: evaluate-stage
# Inputs:
#    code: str
#    exported: str
#    photos: str
#    quantised: str
#    slot: str
#    store: str
#    thresholds: str
#    train_set: str
#    val_set: str
# Outputs:
#    scored: str
components:
  comp-evaluate-stage:
    executorLabel: exec-evaluate-stage
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        exported:
          parameterType: STRING
        photos:
          parameterType: STRING
        quantised:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        thresholds:
          parameterType: STRING
        train_set:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        scored:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-evaluate-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - evaluate_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef evaluate_stage(store: str, code: str, slot: str, thresholds:\
          \ str, exported: str, quantised: str, photos: str, train_set: str, val_set:\
          \ str, scored: OutputPath(str)):\n    arguments = dict(locals())\n    from\
          \ espalier_pipelines.cluster.pods import run_step\n    return run_step('evaluate',\
          \ arguments)\n\n"
        image: espalier:0.1.0
pipelineInfo:
  name: evaluate-stage
root:
  dag:
    outputs:
      parameters:
        scored:
          valueFromParameter:
            outputParameterKey: scored
            producerSubtask: evaluate-stage
    tasks:
      evaluate-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-evaluate-stage
        inputs:
          parameters:
            code:
              componentInputParameter: code
            exported:
              componentInputParameter: exported
            photos:
              componentInputParameter: photos
            quantised:
              componentInputParameter: quantised
            slot:
              componentInputParameter: slot
            store:
              componentInputParameter: store
            thresholds:
              componentInputParameter: thresholds
            train_set:
              componentInputParameter: train_set
            val_set:
              componentInputParameter: val_set
        taskInfo:
          name: evaluate-stage
  inputDefinitions:
    parameters:
      code:
        parameterType: STRING
      exported:
        parameterType: STRING
      photos:
        parameterType: STRING
      quantised:
        parameterType: STRING
      slot:
        parameterType: STRING
      store:
        parameterType: STRING
      thresholds:
        parameterType: STRING
      train_set:
        parameterType: STRING
      val_set:
        parameterType: STRING
  outputDefinitions:
    parameters:
      scored:
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
