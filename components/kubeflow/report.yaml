# PIPELINE DEFINITION
# Name: report-stage
# Inputs:
#    code: str
#    history: str
#    photos: str
#    registration: str
#    report: str
#    rollouts: str
#    store: str
#    validation: str
#    winner: str
# Outputs:
#    metrics: system.Metrics
#    page: system.HTML
#    summary: str
components:
  comp-report-stage:
    executorLabel: exec-report-stage
    inputDefinitions:
      parameters:
        code:
          parameterType: STRING
        history:
          parameterType: STRING
        photos:
          parameterType: STRING
        registration:
          parameterType: STRING
        report:
          parameterType: STRING
        rollouts:
          parameterType: STRING
        store:
          parameterType: STRING
        validation:
          parameterType: STRING
        winner:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        page:
          artifactType:
            schemaTitle: system.HTML
            schemaVersion: 0.0.1
      parameters:
        summary:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-report-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - report_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef report_stage(store: str, code: str, report: str, validation:\
          \ str, winner: str, registration: str, rollouts: str, history: str, photos:\
          \ str, summary: OutputPath(str), metrics: Output[Metrics], page: Output[HTML]):\n\
          \    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('report', arguments)\n\n"
        image: espalier:0.1.0
pipelineInfo:
  name: report-stage
root:
  dag:
    outputs:
      artifacts:
        metrics:
          artifactSelectors:
          - outputArtifactKey: metrics
            producerSubtask: report-stage
        page:
          artifactSelectors:
          - outputArtifactKey: page
            producerSubtask: report-stage
      parameters:
        summary:
          valueFromParameter:
            outputParameterKey: summary
            producerSubtask: report-stage
    tasks:
      report-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-report-stage
        inputs:
          parameters:
            code:
              componentInputParameter: code
            history:
              componentInputParameter: history
            photos:
              componentInputParameter: photos
            registration:
              componentInputParameter: registration
            report:
              componentInputParameter: report
            rollouts:
              componentInputParameter: rollouts
            store:
              componentInputParameter: store
            validation:
              componentInputParameter: validation
            winner:
              componentInputParameter: winner
        taskInfo:
          name: report-stage
  inputDefinitions:
    parameters:
      code:
        parameterType: STRING
      history:
        parameterType: STRING
      photos:
        parameterType: STRING
      registration:
        parameterType: STRING
      report:
        parameterType: STRING
      rollouts:
        parameterType: STRING
      store:
        parameterType: STRING
      validation:
        parameterType: STRING
      winner:
        parameterType: STRING
  outputDefinitions:
    artifacts:
      metrics:
        artifactType:
          schemaTitle: system.Metrics
          schemaVersion: 0.0.1
      page:
        artifactType:
          schemaTitle: system.HTML
          schemaVersion: 0.0.1
    parameters:
      summary:
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
