# PIPELINE DEFINITION
# Name: screen-stage
# Inputs:
#    augment: str
#    budget: str
#    code: str
#    extra_set: str
#    photos: str
#    proposals: str
#    resume: str
#    search: str
#    store: str
#    train: str
#    train_set: str
#    val_set: str
# Outputs:
#    shortlist: str
components:
  comp-screen-stage:
    executorLabel: exec-screen-stage
    inputDefinitions:
      parameters:
        augment:
          parameterType: STRING
        budget:
          parameterType: STRING
        code:
          parameterType: STRING
        extra_set:
          parameterType: STRING
        photos:
          parameterType: STRING
        proposals:
          parameterType: STRING
        resume:
          parameterType: STRING
        search:
          parameterType: STRING
        store:
          parameterType: STRING
        train:
          parameterType: STRING
        train_set:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        shortlist:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-screen-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - screen_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef screen_stage(store: str, code: str, train: str, augment: str,\
          \ search: str, budget: str, resume: str, proposals: str, photos: str, train_set:\
          \ str, extra_set: str, val_set: str, shortlist: OutputPath(str)):\n    arguments\
          \ = dict(locals())\n    from espalier_pipelines.cluster.pods import run_step\n\
          \    return run_step('screen', arguments)\n\n"
        image: espalier:0.1.0
pipelineInfo:
  name: screen-stage
root:
  dag:
    outputs:
      parameters:
        shortlist:
          valueFromParameter:
            outputParameterKey: shortlist
            producerSubtask: screen-stage
    tasks:
      screen-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-screen-stage
        inputs:
          parameters:
            augment:
              componentInputParameter: augment
            budget:
              componentInputParameter: budget
            code:
              componentInputParameter: code
            extra_set:
              componentInputParameter: extra_set
            photos:
              componentInputParameter: photos
            proposals:
              componentInputParameter: proposals
            resume:
              componentInputParameter: resume
            search:
              componentInputParameter: search
            store:
              componentInputParameter: store
            train:
              componentInputParameter: train
            train_set:
              componentInputParameter: train_set
            val_set:
              componentInputParameter: val_set
        taskInfo:
          name: screen-stage
  inputDefinitions:
    parameters:
      augment:
        parameterType: STRING
      budget:
        parameterType: STRING
      code:
        parameterType: STRING
      extra_set:
        parameterType: STRING
      photos:
        parameterType: STRING
      proposals:
        parameterType: STRING
      resume:
        parameterType: STRING
      search:
        parameterType: STRING
      store:
        parameterType: STRING
      train:
        parameterType: STRING
      train_set:
        parameterType: STRING
      val_set:
        parameterType: STRING
  outputDefinitions:
    parameters:
      shortlist:
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
