"""`infra/`, against a real Kubernetes API server. No pod is run."""

import contextlib
import json
import shlex

import pytest
from ruamel.yaml import YAML
from typer.main import get_command

from espalier_edge.cli import app as edge_app
from espalier_pipelines.commands.app import app
from helpers import CHECKOUT, command
from servers import certificate_in, eventually, free_port, http, program, running

INFRA = CHECKOUT / "infra"


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    folder, (store, peers, port) = tmp_path_factory.mktemp("kubernetes"), (free_port() for _ in range(3))
    certificate, key = certificate_in(folder)
    (folder / "tokens.csv").write_text("test-token,admin,1,system:masters\n")
    etcd, url = f"http://127.0.0.1:{store}", f"https://127.0.0.1:{port}"
    flags = {
        "etcd-servers": etcd,
        **dict.fromkeys(("bind-address", "advertise-address"), "127.0.0.1"),
        "secure-port": port,
        "endpoint-reconciler-type": "none",
        "tls-cert-file": certificate,
        **dict.fromkeys(("tls-private-key-file", "service-account-key-file", "service-account-signing-key-file"), key),
        "service-account-issuer": url,
        "token-auth-file": folder / "tokens.csv",
        "authorization-mode": "RBAC",
        "service-cluster-ip-range": "10.0.0.0/24",
        "disable-admission-plugins": "ServiceAccount",
    }
    urls = [f"--{name}-client-urls={etcd}" for name in ("listen", "advertise")]
    with contextlib.ExitStack() as stack:
        stack.enter_context(running(program("etcd"), *urls, f"--listen-peer-urls=http://127.0.0.1:{peers}", cwd=folder))
        stack.enter_context(running(program("kube-apiserver"), *(f"--{name}={value}" for name, value in flags.items())))
        probe = http(url, verify=False, headers={"authorization": "Bearer test-token"})
        eventually(lambda: probe.get("/readyz").is_success, 120)
        base = (program("kubectl"), "--kubeconfig=/dev/null", "-s", url, f"--certificate-authority={certificate}")
        yield lambda *words, **options: command(*base, "--token=test-token", f"--cache-dir={folder}", *words, **options)


@pytest.mark.parametrize(("folder", "namespace"), [("kubernetes", "espalier"), ("kubernetes/edge", "espalier-edge")])
def test_every_pod_passes_the_restricted_level(kubectl, folder, namespace):
    kubectl("apply", "--server-side", "--warnings-as-errors", "-k", INFRA / folder)
    workloads = json.loads(kubectl("get", "statefulsets,daemonsets", "-n", namespace, "-o", "json").stdout)["items"]
    assert workloads
    for workload in workloads:
        spec = workload["spec"]["template"]["spec"]
        spec["volumes"].append({"name": "data", "persistentVolumeClaim": {"claimName": "data"}})
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "trial"}, "spec": spec}
        create = ("create", "--dry-run=server", "-n", namespace, "-f", "-")
        kubectl(*create, feed=json.dumps(pod).encode())
        del spec["containers"][0]["securityContext"]
        assert "restricted" in kubectl(*create, feed=json.dumps(pod).encode(), status=1).stderr


def test_operators_can_look_but_not_at_secrets(kubectl):
    kubectl("apply", "--server-side", "-k", INFRA / "kubernetes")
    asking = ("auth", "can-i", "-n", "espalier", "--as", "someone", "--as-group", "espalier-operators")
    assert kubectl(*asking, "list", "pods").stdout == "yes\n"
    assert kubectl(*asking, "get", "secrets", status=1).stdout == "no\n"


def test_each_deployments_command_line_parses():
    def container(name):
        return next(YAML().load_all(INFRA / "kubernetes" / name))["spec"]["template"]["spec"]["containers"][0]

    serve, agent = get_command(app).commands["fleet"].commands["serve"], get_command(edge_app).commands["agent"]
    unit = next(line for line in (INFRA / "espalier-edge.service").read_text().splitlines() if "ExecStart" in line)
    for chosen, words in [
        (serve, container("fleet.yaml")["args"]),
        (serve, shlex.split(YAML().load(INFRA / "compose.yaml")["services"]["fleet"]["command"])[3:]),
        (agent, container("edge/agent.yaml")["args"][1:]),
        (agent, unit.split()[2:-1]),
    ]:
        assert chosen.make_context("", list(words)).params["port"] in (8000, 8100)
