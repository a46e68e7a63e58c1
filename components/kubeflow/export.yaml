# PIPELINE DEFINITION
# Name: export-stage
# Inputs:
#    code: str
#    distilled: str
#    photos: str
#    pruned: str
#    redistilled: str
#    runtimes: str
#    slot: str
#    store: str
#    train_course: str
#    trained: str
#    val_set: str
# Outputs:
#    exported: str
components:
  comp-export-stage:
    executorLabel: exec-export-stage
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        distilled:
          parameterType: STRING
        photos:
          parameterType: STRING
        pruned:
          parameterType: STRING
        redistilled:
          parameterType: STRING
        runtimes:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        train_course:
          parameterType: STRING
        trained:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        exported:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-export-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - export_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef export_stage(store: str, code: str, slot: str, runtimes: str,\
          \ train_course: str, trained: str, distilled: str, pruned: str, redistilled:\
          \ str, photos: str, val_set: str, exported: OutputPath(str)):\n    arguments\
          \ = dict(locals())\n    from espalier_pipelines.cluster.pods import run_step\n\
          \    return run_step('export', arguments)\n\n"
        image: espalier:0.1.0
pipelineInfo:
  name: export-stage
root:
  dag:
    outputs:
      parameters:
        exported:
          valueFromParameter:
            outputParameterKey: exported
            producerSubtask: export-stage
    tasks:
      export-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-export-stage
        inputs:
          parameters:
            code:
              componentInputParameter: code
            distilled:
              componentInputParameter: distilled
            photos:
              componentInputParameter: photos
            pruned:
              componentInputParameter: pruned
            redistilled:
              componentInputParameter: redistilled
            runtimes:
              componentInputParameter: runtimes
            slot:
              componentInputParameter: slot
            store:
              componentInputParameter: store
            train_course:
              componentInputParameter: train_course
            trained:
              componentInputParameter: trained
            val_set:
              componentInputParameter: val_set
        taskInfo:
          name: export-stage
  inputDefinitions:
    parameters:
      code:
        parameterType: STRING
      distilled:
        parameterType: STRING
      photos:
        parameterType: STRING
      pruned:
        parameterType: STRING
      redistilled:
        parameterType: STRING
      runtimes:
        parameterType: STRING
      slot:
        parameterType: STRING
      store:
        parameterType: STRING
      train_course:
        parameterType: STRING
      trained:
        parameterType: STRING
      val_set:
        parameterType: STRING
  outputDefinitions:
    parameters:
      exported:
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
