# The servers need nothing of Kubernetes' API.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: espalier
automountServiceAccountToken: false
---
# Operators can look at the servers and reach their pages. They cannot read secrets or the signing keys.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: espalier-operator
rules:
  - apiGroups: ["", apps]
    resources: [pods, pods/log, services, statefulsets, daemonsets]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [pods/portforward]
    verbs: [get, create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: espalier-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: espalier-operator
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: espalier-operators
