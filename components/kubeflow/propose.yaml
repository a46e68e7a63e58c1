# PIPELINE DEFINITION
# Name: propose-stage
# Inputs:
#    approval: str
#    budget: str
#    code: str
#    extra_set: str
#    latency_ms: str
#    model: str
#    outside: str
#    photos: str
#    recipes: str
#    search: str
#    select: str
#    store: str
#    train_set: str
# Outputs:
#    baseline_course: str
#    proposals: str
components:
  comp-propose-stage:
    executorLabel: exec-propose-stage
    inputDefinitions:
      parameters:
        approval:
          parameterType: STRING
        budget:
          parameterType: STRING
        code:
          parameterType: STRING
        extra_set:
          parameterType: STRING
        latency_ms:
          parameterType: STRING
        model:
          parameterType: STRING
        outside:
          parameterType: STRING
        photos:
          parameterType: STRING
        recipes:
          parameterType: STRING
        search:
          parameterType: STRING
        select:
          parameterType: STRING
        store:
          parameterType: STRING
        train_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        baseline_course:
          parameterType: STRING
        proposals:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-propose-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - propose_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef propose_stage(store: str, code: str, search: str, budget: str,\
          \ select: str, recipes: str, model: str, latency_ms: str, outside: str,\
          \ photos: str, train_set: str, approval: str, extra_set: str, proposals:\
          \ OutputPath(str), baseline_course: OutputPath(str)):\n    arguments = dict(locals())\n\
          \    from espalier_pipelines.cluster.pods import run_step\n    return run_step('propose',\
          \ arguments)\n\n"
        image: espalier:0.1.0
pipelineInfo:
  name: propose-stage
root:
  dag:
    outputs:
      parameters:
        baseline_course:
          valueFromParameter:
            outputParameterKey: baseline_course
            producerSubtask: propose-stage
        proposals:
          valueFromParameter:
            outputParameterKey: proposals
            producerSubtask: propose-stage
    tasks:
      propose-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-propose-stage
        inputs:
          parameters:
            approval:
              componentInputParameter: approval
            budget:
              componentInputParameter: budget
            code:
              componentInputParameter: code
            extra_set:
              componentInputParameter: extra_set
            latency_ms:
              componentInputParameter: latency_ms
            model:
              componentInputParameter: model
            outside:
              componentInputParameter: outside
            photos:
              componentInputParameter: photos
            recipes:
              componentInputParameter: recipes
            search:
              componentInputParameter: search
            select:
              componentInputParameter: select
            store:
              componentInputParameter: store
            train_set:
              componentInputParameter: train_set
        taskInfo:
          name: propose-stage
  inputDefinitions:
    parameters:
      approval:
        parameterType: STRING
      budget:
        parameterType: STRING
      code:
        parameterType: STRING
      extra_set:
        parameterType: STRING
      latency_ms:
        parameterType: STRING
      model:
        parameterType: STRING
      outside:
        parameterType: STRING
      photos:
        parameterType: STRING
      recipes:
        parameterType: STRING
      search:
        parameterType: STRING
      select:
        parameterType: STRING
      store:
        parameterType: STRING
      train_set:
        parameterType: STRING
  outputDefinitions:
    parameters:
      baseline_course:
        parameterType: STRING
      proposals:
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
