# The fleet's controller and MLflow on one server. Put tls.crt and tls.key, readable by user 10001, in ./tls.
name: espalier
services:
  fleet:
    image: espalier:0.1.0
    command: espalier fleet serve --folder /data/fleet --host 0.0.0.0 --certificate /tls/tls.crt --key /tls/tls.key
    ports: ["8100:8100"]
    volumes: [fleet:/data, ./tls:/tls:ro]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    restart: unless-stopped
  mlflow:
    image: ghcr.io/mlflow/mlflow:v3.19.0
    command: mlflow server --backend-store-uri sqlite:////data/mlflow.db --no-serve-artifacts --host 0.0.0.0 --workers 1
    environment:
      MLFLOW_DISABLE_TELEMETRY: "true"
    # It has no login, so it is published on loopback alone.
    ports: ["127.0.0.1:5000:5000"]
    volumes: [mlflow:/data]
    cap_drop: [ALL]
    restart: unless-stopped
volumes:
  fleet:
  mlflow:
