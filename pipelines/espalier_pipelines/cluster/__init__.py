"""The graph on Kubeflow Pipelines."""
