# MLflow has no login of its own, so only the controller and the pipelines' namespaces may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: mlflow
spec:
  podSelector:
    matchLabels: {app: mlflow}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: fleet}
        - namespaceSelector:
            matchLabels: {espalier-pipelines: "true"}
      ports: [{port: 5000}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: fleet
spec:
  podSelector:
    matchLabels: {app: fleet}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 8100}]
