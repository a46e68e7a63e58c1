# PIPELINE DEFINITION
# Name: finish-stage
# Inputs:
#    augment: str
#    budget: str
#    built: str
#    checks: str
#    cluster: str
#    compress: str
#    data: str
#    fleet: str
#    gate: str
#    int8: str
#    latency_ms: str
#    model: str
#    profiles: str
#    recipes: str
#    record: str
#    registry: str
#    report: str
#    resume: str
#    run: str
#    runtimes: str
#    search: str
#    select: str
#    split: str
#    store: str
#    thresholds: str
#    train: str
#    variants: str
#    warm_start: str
#    weights: str
components:
  comp-finish-stage:
    executorLabel: exec-finish-stage
    inputDefinitions:
      parameters:
        augment:
          parameterType: STRING
        budget:
          parameterType: STRING
        built:
          parameterType: STRING
        checks:
          parameterType: STRING
        cluster:
          parameterType: STRING
        compress:
          parameterType: STRING
        data:
          parameterType: STRING
        fleet:
          parameterType: STRING
        gate:
          parameterType: STRING
        int8:
          parameterType: STRING
        latency_ms:
          parameterType: STRING
        model:
          parameterType: STRING
        profiles:
          parameterType: STRING
        recipes:
          parameterType: STRING
        record:
          parameterType: STRING
        registry:
          parameterType: STRING
        report:
          parameterType: STRING
        resume:
          parameterType: STRING
        run:
          parameterType: STRING
        runtimes:
          parameterType: STRING
        search:
          parameterType: STRING
        select:
          parameterType: STRING
        split:
          parameterType: STRING
        store:
          parameterType: STRING
        thresholds:
          parameterType: STRING
        train:
          parameterType: STRING
        variants:
          parameterType: STRING
        warm_start:
          parameterType: STRING
        weights:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-finish-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - finish_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef finish_stage(store: str, run: str, record: str, built: str, data:\
          \ str, split: str, checks: str, variants: str, recipes: str, latency_ms:\
          \ str, profiles: str, search: str, budget: str, warm_start: str, weights:\
          \ str, model: str, augment: str, train: str, compress: str, resume: str,\
          \ runtimes: str, int8: str, thresholds: str, select: str, gate: str, registry:\
          \ str, report: str, fleet: str, cluster: str):\n    arguments = dict(locals())\n\
          \    from espalier_pipelines.cluster.pods import run_step\n    return run_step('finish',\
          \ arguments)\n\n"
        image: espalier:0.1.0
pipelineInfo:
  name: finish-stage
root:
  dag:
    tasks:
      finish-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-finish-stage
        inputs:
          parameters:
            augment:
              componentInputParameter: augment
            budget:
              componentInputParameter: budget
            built:
              componentInputParameter: built
            checks:
              componentInputParameter: checks
            cluster:
              componentInputParameter: cluster
            compress:
              componentInputParameter: compress
            data:
              componentInputParameter: data
            fleet:
              componentInputParameter: fleet
            gate:
              componentInputParameter: gate
            int8:
              componentInputParameter: int8
            latency_ms:
              componentInputParameter: latency_ms
            model:
              componentInputParameter: model
            profiles:
              componentInputParameter: profiles
            recipes:
              componentInputParameter: recipes
            record:
              componentInputParameter: record
            registry:
              componentInputParameter: registry
            report:
              componentInputParameter: report
            resume:
              componentInputParameter: resume
            run:
              componentInputParameter: run
            runtimes:
              componentInputParameter: runtimes
            search:
              componentInputParameter: search
            select:
              componentInputParameter: select
            split:
              componentInputParameter: split
            store:
              componentInputParameter: store
            thresholds:
              componentInputParameter: thresholds
            train:
              componentInputParameter: train
            variants:
              componentInputParameter: variants
            warm_start:
              componentInputParameter: warm_start
            weights:
              componentInputParameter: weights
        taskInfo:
          name: finish-stage
  inputDefinitions:
    parameters:
      augment:
        parameterType: STRING
      budget:
        parameterType: STRING
      built:
        parameterType: STRING
      checks:
        parameterType: STRING
      cluster:
        parameterType: STRING
      compress:
        parameterType: STRING
      data:
        parameterType: STRING
      fleet:
        parameterType: STRING
      gate:
        parameterType: STRING
      int8:
        parameterType: STRING
      latency_ms:
        parameterType: STRING
      model:
        parameterType: STRING
      profiles:
        parameterType: STRING
      recipes:
        parameterType: STRING
      record:
        parameterType: STRING
      registry:
        parameterType: STRING
      report:
        parameterType: STRING
      resume:
        parameterType: STRING
      run:
        parameterType: STRING
      runtimes:
        parameterType: STRING
      search:
        parameterType: STRING
      select:
        parameterType: STRING
      split:
        parameterType: STRING
      store:
        parameterType: STRING
      thresholds:
        parameterType: STRING
      train:
        parameterType: STRING
      variants:
        parameterType: STRING
      warm_start:
        parameterType: STRING
      weights:
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
