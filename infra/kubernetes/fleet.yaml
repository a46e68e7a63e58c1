# One replica: its volume holds the database and the signing keys, which no other pod mounts.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: fleet
spec:
  serviceName: fleet
  selector:
    matchLabels: {app: fleet}
  template:
    metadata:
      labels: {app: fleet}
    spec:
      serviceAccountName: espalier
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: fleet
          image: espalier
          command: [espalier, fleet, serve]
          args:
            - --folder=/data/fleet
            - --host=0.0.0.0
            - --certificate=/tls/tls.crt
            - --key=/tls/tls.key
            - --set=registry.store=$(REGISTRY_STORE)
            - --set=registry.mlflow=http://mlflow:5000
          envFrom:
            - secretRef: {name: espalier-s3}
            - configMapRef: {name: espalier}
          ports: [{containerPort: 8100}]
          readinessProbe:
            httpGet: {path: /health, port: 8100, scheme: HTTPS}
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tls, mountPath: /tls, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tls, secret: {secretName: fleet-tls}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: fleet
spec:
  selector: {app: fleet}
  ports: [{port: 8100}]
