# PIPELINE DEFINITION
# Name: teacher-stage
# Inputs:
#    augment: str
#    code: str
#    extra_set: str
#    photos: str
#    resume: str
#    slot: str
#    store: str
#    teacher_course: str
#    train: str
#    train_set: str
#    val_set: str
# Outputs:
#    teachers: str
components:
  comp-teacher-stage:
    executorLabel: exec-teacher-stage
    inputDefinitions:
      parameters:
        augment:
          parameterType: STRING
        code:
          parameterType: STRING
        extra_set:
          parameterType: STRING
        photos:
          parameterType: STRING
        resume:
          parameterType: STRING
        slot:
          parameterType: STRING
        store:
          parameterType: STRING
        teacher_course:
          parameterType: STRING
        train:
          parameterType: STRING
        train_set:
          parameterType: STRING
        val_set:
          parameterType: STRING
    outputDefinitions:
      parameters:
        teachers:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-teacher-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - teacher_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef teacher_stage(store: str, code: str, slot: str, train: str, augment:\
          \ str, resume: str, teacher_course: str, photos: str, train_set: str, extra_set:\
          \ str, val_set: str, teachers: OutputPath(str)):\n    arguments = dict(locals())\n\
          \    from espalier_pipelines.cluster.pods import run_step\n    return run_step('teacher',\
          \ arguments)\n\n"
        image: espalier:0.1.0
pipelineInfo:
  name: teacher-stage
root:
  dag:
    outputs:
      parameters:
        teachers:
          valueFromParameter:
            outputParameterKey: teachers
            producerSubtask: teacher-stage
    tasks:
      teacher-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-teacher-stage
        inputs:
          parameters:
            augment:
              componentInputParameter: augment
            code:
              componentInputParameter: code
            extra_set:
              componentInputParameter: extra_set
            photos:
              componentInputParameter: photos
            resume:
              componentInputParameter: resume
            slot:
              componentInputParameter: slot
            store:
              componentInputParameter: store
            teacher_course:
              componentInputParameter: teacher_course
            train:
              componentInputParameter: train
            train_set:
              componentInputParameter: train_set
            val_set:
              componentInputParameter: val_set
        taskInfo:
          name: teacher-stage
  inputDefinitions:
    parameters:
      augment:
        parameterType: STRING
      code:
        parameterType: STRING
      extra_set:
        parameterType: STRING
      photos:
        parameterType: STRING
      resume:
        parameterType: STRING
      slot:
        parameterType: STRING
      store:
        parameterType: STRING
      teacher_course:
        parameterType: STRING
      train:
        parameterType: STRING
      train_set:
        parameterType: STRING
      val_set:
        parameterType: STRING
  outputDefinitions:
    parameters:
      teachers:
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
