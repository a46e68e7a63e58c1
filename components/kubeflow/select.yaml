# PIPELINE DEFINITION
# Name: select-stage
# Inputs:
#    augment: str
#    budget: str
#    code: str
#    compress: str
#    data: str
#    device_profiles: str
#    distilled: str
#    int8: str
#    latency: str
#    latency_ms: str
#    model: str
#    profiles: str
#    pruned: str
#    recipes: str
#    redistilled: str
#    scored: str
#    search: str
#    select: str
#    shortlist: str
#    split: str
#    store: str
#    teachers: str
#    thresholds: str
#    train: str
#    trained: str
#    variants: str
#    version: str
#    warm_start: str
#    weights: str
# Outputs:
#    winner: str
components:
  comp-select-stage:
    executorLabel: exec-select-stage
    inputDefinitions:
      parameters:
        augment:
          parameterType: STRING
        budget:
          parameterType: STRING
        code:
          parameterType: STRING
        compress:
          parameterType: STRING
        data:
          parameterType: STRING
        device_profiles:
          parameterType: STRING
        distilled:
          parameterType: STRING
        int8:
          parameterType: STRING
        latency:
          parameterType: STRING
        latency_ms:
          parameterType: STRING
        model:
          parameterType: STRING
        profiles:
          parameterType: STRING
        pruned:
          parameterType: STRING
        recipes:
          parameterType: STRING
        redistilled:
          parameterType: STRING
        scored:
          parameterType: STRING
        search:
          parameterType: STRING
        select:
          parameterType: STRING
        shortlist:
          parameterType: STRING
        split:
          parameterType: STRING
        store:
          parameterType: STRING
        teachers:
          parameterType: STRING
        thresholds:
          parameterType: STRING
        train:
          parameterType: STRING
        trained:
          parameterType: STRING
        variants:
          parameterType: STRING
        version:
          parameterType: STRING
        warm_start:
          parameterType: STRING
        weights:
          parameterType: STRING
    outputDefinitions:
      parameters:
        winner:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-select-stage:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - select_stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef select_stage(store: str, code: str, select: str, latency_ms:\
          \ str, profiles: str, data: str, split: str, variants: str, recipes: str,\
          \ weights: str, warm_start: str, search: str, budget: str, model: str, augment:\
          \ str, train: str, compress: str, int8: str, thresholds: str, version: str,\
          \ device_profiles: str, shortlist: str, trained: str, teachers: str, distilled:\
          \ str, pruned: str, redistilled: str, scored: str, latency: str, winner:\
          \ OutputPath(str)):\n    arguments = dict(locals())\n    from espalier_pipelines.cluster.pods\
          \ import run_step\n    return run_step('select', arguments)\n\n"
        image: espalier:0.1.0
pipelineInfo:
  name: select-stage
root:
  dag:
    outputs:
      parameters:
        winner:
          valueFromParameter:
            outputParameterKey: winner
            producerSubtask: select-stage
    tasks:
      select-stage:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-select-stage
        inputs:
          parameters:
            augment:
              componentInputParameter: augment
            budget:
              componentInputParameter: budget
            code:
              componentInputParameter: code
            compress:
              componentInputParameter: compress
            data:
              componentInputParameter: data
            device_profiles:
              componentInputParameter: device_profiles
            distilled:
              componentInputParameter: distilled
            int8:
              componentInputParameter: int8
            latency:
              componentInputParameter: latency
            latency_ms:
              componentInputParameter: latency_ms
            model:
              componentInputParameter: model
            profiles:
              componentInputParameter: profiles
            pruned:
              componentInputParameter: pruned
            recipes:
              componentInputParameter: recipes
            redistilled:
              componentInputParameter: redistilled
            scored:
              componentInputParameter: scored
            search:
              componentInputParameter: search
            select:
              componentInputParameter: select
            shortlist:
              componentInputParameter: shortlist
            split:
              componentInputParameter: split
            store:
              componentInputParameter: store
            teachers:
              componentInputParameter: teachers
            thresholds:
              componentInputParameter: thresholds
            train:
              componentInputParameter: train
            trained:
              componentInputParameter: trained
            variants:
              componentInputParameter: variants
            version:
              componentInputParameter: version
            warm_start:
              componentInputParameter: warm_start
            weights:
              componentInputParameter: weights
        taskInfo:
          name: select-stage
  inputDefinitions:
    parameters:
      augment:
        parameterType: STRING
      budget:
        parameterType: STRING
      code:
        parameterType: STRING
      compress:
        parameterType: STRING
      data:
        parameterType: STRING
      device_profiles:
        parameterType: STRING
      distilled:
        parameterType: STRING
      int8:
        parameterType: STRING
      latency:
        parameterType: STRING
      latency_ms:
        parameterType: STRING
      model:
        parameterType: STRING
      profiles:
        parameterType: STRING
      pruned:
        parameterType: STRING
      recipes:
        parameterType: STRING
      redistilled:
        parameterType: STRING
      scored:
        parameterType: STRING
      search:
        parameterType: STRING
      select:
        parameterType: STRING
      shortlist:
        parameterType: STRING
      split:
        parameterType: STRING
      store:
        parameterType: STRING
      teachers:
        parameterType: STRING
      thresholds:
        parameterType: STRING
      train:
        parameterType: STRING
      trained:
        parameterType: STRING
      variants:
        parameterType: STRING
      version:
        parameterType: STRING
      warm_start:
        parameterType: STRING
      weights:
        parameterType: STRING
  outputDefinitions:
    parameters:
      winner:
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
