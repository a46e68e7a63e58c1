# PIPELINE DEFINITION
# Name: plan-stage
# Inputs:
#    approval: str
#    baseline_course: str
#    baseline_model: str
#    budget: str
#    code: str
#    compress: str
#    history: str
#    latency_ms: str
#    model: str
#    outside: str
#    photos: str
#    shortlist: str
#    slot: str
#    store: str
#    train_set: str
#    variants: str
#    version: str
# Outputs:
#    distil_course: str
#    prune_course: str
#    redistil_course: str
#    sparsify_course: str
#    teacher_course: str
#    train_course: str
components:
  comp-plan-stage:
    executorLabel: exec-plan-stage
    inputDefinitions:
      parameters:
        approval:
          parameterType: STRING
        baseline_course:
          parameterType: STRING
        baseline_model:
          parameterType: STRING
        budget:
          parameterType: STRING
        code:
          parameterType: STRING
        compress:
          parameterType: STRING
        history:
          parameterType: STRING
        latency_ms:
          parameterType: STRING
        model:
          parameterType: STRING
        outside:
          parameterType: STRING
        photos:
          parameterType: STRING
        shortlist:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        train_set:
          parameterType: STRING
        variants:
          parameterType: STRING
        version:
          parameterType: STRING
    outputDefinitions:
      parameters:
        distil_course:
          parameterType: STRING
        prune_course:
          parameterType: STRING
        redistil_course:
          parameterType: STRING
        sparsify_course:
          parameterType: STRING
        teacher_course:
          parameterType: STRING
        train_course:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-plan-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - plan_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef plan_stage(store: str, code: str, slot: str, model: str, variants:\
          \ str, compress: str, budget: str, latency_ms: str, outside: str, shortlist:\
          \ str, baseline_course: str, baseline_model: str, history: str, version:\
          \ str, photos: str, train_set: str, approval: str, train_course: OutputPath(str),\
          \ teacher_course: OutputPath(str), distil_course: OutputPath(str), sparsify_course:\
          \ OutputPath(str), prune_course: OutputPath(str), redistil_course: OutputPath(str)):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('plan', arguments)\n\n"
        image: espalier:0.1.0
pipelineInfo:
  name: plan-stage
root:
  dag:
    outputs:
      parameters:
        distil_course:
          valueFromParameter:
            outputParameterKey: distil_course
            producerSubtask: plan-stage
        prune_course:
          valueFromParameter:
            outputParameterKey: prune_course
            producerSubtask: plan-stage
        redistil_course:
          valueFromParameter:
            outputParameterKey: redistil_course
            producerSubtask: plan-stage
        sparsify_course:
          valueFromParameter:
            outputParameterKey: sparsify_course
            producerSubtask: plan-stage
        teacher_course:
          valueFromParameter:
            outputParameterKey: teacher_course
            producerSubtask: plan-stage
        train_course:
          valueFromParameter:
            outputParameterKey: train_course
            producerSubtask: plan-stage
    tasks:
      plan-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-plan-stage
        inputs:
          parameters:
            approval:
              componentInputParameter: approval
            baseline_course:
              componentInputParameter: baseline_course
            baseline_model:
              componentInputParameter: baseline_model
            budget:
              componentInputParameter: budget
            code:
              componentInputParameter: code
            compress:
              componentInputParameter: compress
            history:
              componentInputParameter: history
            latency_ms:
              componentInputParameter: latency_ms
            model:
              componentInputParameter: model
            outside:
              componentInputParameter: outside
            photos:
              componentInputParameter: photos
            shortlist:
              componentInputParameter: shortlist
            slot:
              componentInputParameter: slot
            store:
              componentInputParameter: store
            train_set:
              componentInputParameter: train_set
            variants:
              componentInputParameter: variants
            version:
              componentInputParameter: version
        taskInfo:
          name: plan-stage
  inputDefinitions:
    parameters:
      approval:
        parameterType: STRING
      baseline_course:
        parameterType: STRING
      baseline_model:
        parameterType: STRING
      budget:
        parameterType: STRING
      code:
        parameterType: STRING
      compress:
        parameterType: STRING
      history:
        parameterType: STRING
      latency_ms:
        parameterType: STRING
      model:
        parameterType: STRING
      outside:
        parameterType: STRING
      photos:
        parameterType: STRING
      shortlist:
        parameterType: STRING
      slot:
        parameterType: STRING
      store:
        parameterType: STRING
      train_set:
        parameterType: STRING
      variants:
        parameterType: STRING
      version:
        parameterType: STRING
  outputDefinitions:
    parameters:
      distil_course:
        parameterType: STRING
      prune_course:
        parameterType: STRING
      redistil_course:
        parameterType: STRING
      sparsify_course:
        parameterType: STRING
      teacher_course:
        parameterType: STRING
      train_course:
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
