# MLflow and the fleet's controller. docs/cluster.md lists the secrets that they refer to.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: espalier
resources:
  - namespace.yaml
  - rbac.yaml
  - network-policy.yaml
  - mlflow.yaml
  - fleet.yaml
images:
  - name: espalier
    newTag: 0.1.0
