# An agent on each node that is labelled espalier-edge=true.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: espalier-edge
resources:
  - namespace.yaml
  - agent.yaml
images:
  - name: espalier-edge
    newTag: 0.1.0
