# PIPELINE DEFINITION
# Name: sparsify-stage
# Inputs:
#    augment: str
#    code: str
#    distilled: str
#    extra_set: str
#    photos: str
#    resume: str
#    slot: str
#    sparsify_course: str
#    store: str
#    train: str
#    train_set: str
#    trained: str
#    val_set: str
# Outputs:
#    sparse: str
components:
  comp-sparsify-stage:
    executorLabel: exec-sparsify-stage
    inputDefinitions:
      parameters:
        augment:
          parameterType: STRING
        code:
          parameterType: STRING
        distilled:
          parameterType: STRING
        extra_set:
          parameterType: STRING
        photos:
          parameterType: STRING
        resume:
          parameterType: STRING
        slot:
          parameterType: STRING
        sparsify_course:
          parameterType: STRING
        store:
          parameterType: STRING
        train:
          parameterType: STRING
        train_set:
          parameterType: STRING
        trained:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        sparse:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-sparsify-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - sparsify_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef sparsify_stage(store: str, code: str, slot: str, train: str,\
          \ augment: str, resume: str, sparsify_course: str, trained: str, distilled:\
          \ str, photos: str, train_set: str, extra_set: str, val_set: str, sparse:\
          \ OutputPath(str)):\n    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('sparsify', arguments)\n\n"
        image: espalier:0.1.0
pipelineInfo:
  name: sparsify-stage
root:
  dag:
    outputs:
      parameters:
        sparse:
          valueFromParameter:
            outputParameterKey: sparse
            producerSubtask: sparsify-stage
    tasks:
      sparsify-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-sparsify-stage
        inputs:
          parameters:
            augment:
              componentInputParameter: augment
            code:
              componentInputParameter: code
            distilled:
              componentInputParameter: distilled
            extra_set:
              componentInputParameter: extra_set
            photos:
              componentInputParameter: photos
            resume:
              componentInputParameter: resume
            slot:
              componentInputParameter: slot
            sparsify_course:
              componentInputParameter: sparsify_course
            store:
              componentInputParameter: store
            train:
              componentInputParameter: train
            train_set:
              componentInputParameter: train_set
            trained:
              componentInputParameter: trained
            val_set:
              componentInputParameter: val_set
        taskInfo:
          name: sparsify-stage
  inputDefinitions:
    parameters:
      augment:
        parameterType: STRING
      code:
        parameterType: STRING
      distilled:
        parameterType: STRING
      extra_set:
        parameterType: STRING
      photos:
        parameterType: STRING
      resume:
        parameterType: STRING
      slot:
        parameterType: STRING
      sparsify_course:
        parameterType: STRING
      store:
        parameterType: STRING
      train:
        parameterType: STRING
      train_set:
        parameterType: STRING
      trained:
        parameterType: STRING
      val_set:
        parameterType: STRING
  outputDefinitions:
    parameters:
      sparse:
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
