apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      automountServiceAccountToken: false
      nodeSelector: {espalier-edge: "true"}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: agent
          image: espalier-edge
          args: [agent, /enrolment, --state=/state, --host=0.0.0.0, --certificate=/tls/tls.crt, --key=/tls/tls.key]
          env:
            - name: NODE
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
            - name: ESPALIER_EDGE_TOKEN
              valueFrom:
                secretKeyRef: {name: edge-token, key: token}
          ports: [{containerPort: 8000}]
          livenessProbe:
            httpGet: {path: /health/live, port: 8000, scheme: HTTPS}
            initialDelaySeconds: 30
          readinessProbe:
            httpGet: {path: /health/ready, port: 8000, scheme: HTTPS}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 500m, memory: 300Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            # Each pod sees its own node's enrolment alone.
            - {name: enrolments, mountPath: /enrolment, subPathExpr: $(NODE).enrolment, readOnly: true}
            - {name: tls, mountPath: /tls, readOnly: true}
            - {name: state, mountPath: /state}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: enrolments, secret: {secretName: enrolments}}
        - {name: tls, secret: {secretName: edge-tls}}
        # Outlasts restarts of the container and the node. The restricted level allows no host path.
        - {name: state, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: agent
spec:
  selector: {app: agent}
  internalTrafficPolicy: Local
  ports: [{port: 8000}]
