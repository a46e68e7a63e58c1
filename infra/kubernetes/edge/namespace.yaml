apiVersion: v1
kind: Namespace
metadata:
  name: espalier-edge
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
