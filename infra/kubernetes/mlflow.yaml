apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: mlflow
spec:
  serviceName: mlflow
  selector:
    matchLabels: {app: mlflow}
  template:
    metadata:
      labels: {app: mlflow}
    spec:
      serviceAccountName: espalier
      # Or Kubernetes sets MLFLOW_PORT to an address.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: mlflow
          image: ghcr.io/mlflow/mlflow:v3.19.0
          command: [mlflow, server]
          args:
            - --backend-store-uri=sqlite:////data/mlflow.db
            - --no-serve-artifacts
            - --host=0.0.0.0
            - --port=5000
            - --allowed-hosts=mlflow:5000,mlflow.espalier:5000,mlflow.espalier.svc*,localhost:*
            - --workers=1
          workingDir: /data
          env:
            - {name: HOME, value: /tmp}
            - {name: MLFLOW_DISABLE_TELEMETRY, value: "true"}
          ports: [{containerPort: 5000}]
          readinessProbe:
            httpGet: {path: /health, port: 5000}
          resources:
            requests: {cpu: 100m, memory: 1Gi}
            limits: {memory: 3Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 2Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: mlflow
spec:
  selector: {app: mlflow}
  ports: [{port: 5000}]
