"""A throw-away Galaxy, Pulsar and Tool Shed on loopback, with outside look-ups off."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from xml.etree import ElementTree

import psutil
import requests
import yaml
from bioblend.galaxy import GalaxyInstance
from suite import BIN, PANEL, ROOT

HOST = "127.0.0.1"
EMAIL = "tester@example.org"
PULSAR_EMAIL = "pulsar@example.org"
LOGS = ROOT / ".galaxy"
START_SECONDS = 600
WORKER_OPTIONS = (
    "--pool threads --concurrency 2 --queues galaxy.internal,galaxy.external "
    "--without-gossip --without-mingle --without-heartbeat"
)
OFFLINE = {
    "biotools_use_api": False,
    "conda_auto_init": False,
    "conda_auto_install": False,
    "enable_mulled_containers": False,
    "enable_tool_recommendations": False,
    "enable_tool_shed_check": False,
    "gtn_database_url": "",
    "involucro_auto_init": False,
    "tool_training_recommendations": False,
}


class Server(NamedTuple):
    url: str
    admin_key: str
    user_key: str
    # A Galaxy user whose jobs run on Pulsar
    pulsar_key: str = ""

    def on_pulsar(self):
        return self._replace(user_key=self.pulsar_key)


@contextmanager
def galaxy(state, dependencies, tools=(), data_tables=None, tool_shed_url=None):
    """Serve the given wrappers, or those of a Tool Shed, with a Pulsar beside them."""
    state.mkdir()
    port, admin_key = _free_port(), secrets.token_hex()
    url = f"http://{HOST}:{port}"
    pulsar = {
        "url": f"http://{HOST}:{_free_port()}",
        "private_token": secrets.token_hex(),
    }
    _write_tool_conf(state / "tool_conf.xml", tools)
    shed = f'<tool_shed name="local" url="{tool_shed_url}/"/>' if tool_shed_url else ""
    (state / "sheds.xml").write_text(f"<tool_sheds>{shed}</tool_sheds>")
    tables = [_offline_data_tables(state)]
    if data_tables:
        # Reference genomes lie apart, where Galaxy and Pulsar both find them.
        shared = state.with_name("reference")
        shutil.copytree(data_tables.with_name("test-data"), shared / "test-data")
        tables.append(shutil.copy(data_tables, shared))
    settings = OFFLINE | {
        "data_dir": f"{state}/data",
        "managed_config_dir": str(state),
        "tool_config_file": f"{state}/tool_conf.xml",
        "tool_sheds_config_file": f"{state}/sheds.xml",
        "tool_data_table_config_path": ",".join(map(str, tables)),
        "tool_dependency_dir": str(dependencies),
        "dependency_resolvers": [{"type": "galaxy_packages"}],
        "galaxy_infrastructure_url": url,
        "id_secret": secrets.token_hex(16),
        "bootstrap_admin_api_key": admin_key,
        "admin_users": f"{EMAIL},{PULSAR_EMAIL}",
        "panel_views_dir": str(PANEL.with_name("panel_views")),
        "log_level": "INFO",
        # Otherwise each upload and each job spends seconds on importing Galaxy.
        "enable_celery_tasks": True,
        "metadata_strategy": "directory_celery",
        "celery_conf": {"broker_url": f"sqlalchemy+sqlite:///{state}/broker.sqlite"},
        "job_config": _job_config(state, pulsar),
    }
    config = state / "galaxy.yml"
    config.write_text(yaml.safe_dump({"galaxy": settings}))
    command = BIN / "galaxy-web", "--config", config, "--bind", f"{HOST}:{port}"
    worker = BIN / "celery", "--app", "galaxy.celery", "worker", *WORKER_OPTIONS.split()
    variables = {
        "GALAXY_CONFIG_FILE": str(config),
        "PYTHONPATH": str(Path(__file__).parent),  # for job_rules
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    with (
        _pulsar(state.with_name("pulsar"), dependencies, **pulsar),
        _serving("galaxy", command, state, f"{url}/api/version", **variables),
        _running("celery", worker, state, **variables),
    ):
        users, keys = GalaxyInstance(url, key=admin_key).users, []
        for name, email in ("tester", EMAIL), ("pulsar", PULSAR_EMAIL):
            user = users.create_local_user(name, email, secrets.token_hex())
            keys.append(users.get_or_create_user_apikey(user["id"]))
        yield Server(url, admin_key, *keys)


def _write_tool_conf(path, tools):
    """Write the shipped panel, with each tool at its given path."""
    paths = {tool.name: str(tool) for tool in tools}
    toolbox = ElementTree.Element("toolbox", monitor="false")
    ElementTree.SubElement(toolbox, "tool", file="data_source/upload.xml")
    for section in ElementTree.parse(PANEL).getroot() if tools else ():
        toolbox.append(section)
        for tool in section.iter("tool"):
            tool.set("file", paths[tool.get("file")])
    ElementTree.ElementTree(toolbox).write(path)


def _pulsar(state, dependencies, url, private_token):
    state.mkdir()
    settings = {
        "private_token": private_token,
        "staging_directory": f"{state}/staging",
        "persistence_directory": f"{state}/persisted",
        "tool_dependency_dir": str(dependencies),
        "dependency_resolution": {"resolvers": [{"type": "galaxy_packages"}]},
        "managers": {"_default_": {"type": "queued_python", "num_concurrent_jobs": 2}},
    }
    (state / "app.yml").write_text(yaml.safe_dump(settings))
    port = url.rpartition(":")[2]
    config = state / "server.ini"
    config.write_text(f"[server:main]\nhost = {HOST}\nport = {port}\n[app:main]\n")
    command = BIN / "pulsar-serve", config
    health = f"{url}/healthz?private_token={private_token}"
    return _serving("pulsar", command, state, health)


@contextmanager
def tool_shed(state, owner, categories):
    """Serve an empty Tool Shed in which `owner` may create repositories."""
    (state / "tmp").mkdir(parents=True)
    port, admin_key, password = _free_port(), secrets.token_hex(), secrets.token_hex()
    url = f"http://{HOST}:{port}"
    settings = {
        "root_dir": str(state),
        "data_dir": str(state),
        "database_connection": f"sqlite:///{state}/db.sqlite?isolation_level=IMMEDIATE",
        "hgweb_config_dir": str(state),
        "file_path": f"{state}/files",
        "new_file_path": f"{state}/tmp",
        "tool_shed_url": url,
        "id_secret": secrets.token_hex(16),
        "bootstrap_admin_api_key": admin_key,
        "admin_users": EMAIL,
        "use_heartbeat": False,
        "log_level": "INFO",
    }
    config = state / "tool_shed.yml"
    config.write_text(yaml.safe_dump({"tool_shed": settings}))
    factory = "tool_shed.webapp.fast_factory:factory"
    command = BIN / "uvicorn", "--factory", factory, "--host", HOST, "--port", port
    variables = {"TOOL_SHED_CONFIG_FILE": str(config)}
    with _serving("toolshed", command, state, f"{url}/api/version", **variables):
        user = {"email": EMAIL, "username": owner, "password": password}
        records = [("users", user)]
        records += [("categories", {"name": c, "description": c}) for c in categories]
        for kind, record in records:
            headers = {"x-api-key": admin_key}
            reply = requests.post(f"{url}/api/{kind}", headers=headers, json=record)
            reply.raise_for_status()
        login = requests.get(f"{url}/api/authenticate/baseauth", auth=(EMAIL, password))
        yield Server(url, admin_key, login.json()["api_key"])


def _job_config(state, pulsar):
    """Describe the environments that job_rules/ chooses among."""
    cache = {"name": "NUMBA_CACHE_DIR", "value": f"{state}/numba"}
    remote = pulsar | {
        "runner": "pulsar",
        "default_file_action": "transfer",
        "dependency_resolution": "remote",
    }
    rule = {"type": "python", "rules_module": "job_rules", "function": "by_user"}
    return {
        "runners": {
            "local": {"load": "galaxy.jobs.runners.local:LocalJobRunner", "workers": 3},
            "pulsar": {"load": "galaxy.jobs.runners.pulsar:PulsarRESTJobRunner"},
        },
        "execution": {
            "default": "by_user",
            "environments": {
                "by_user": {"runner": "dynamic", **rule},
                "cached": {"runner": "local", "local_slots": 2, "env": [cache]},
                "uncached": {"runner": "local"},
                "pulsar": remote,
            },
        },
    }


def _offline_data_tables(state):
    """Copy the stock data tables without the one that is downloaded at start-up."""
    stock = files("galaxy.config") / "sample" / "tool_data_table_conf.xml.sample"
    lines = [line for line in stock.read_text().splitlines() if " url=" not in line]
    path = state / "data_tables.xml"
    path.write_text("\n".join(lines))
    return path


def _free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def _serving(name, command, state, url, **variables):
    """Run a server, once `url` answers."""
    with _running(name, command, state, **variables) as process:
        deadline = time.monotonic() + START_SECONDS
        while not _answers(url):
            if process.poll() is not None or time.monotonic() > deadline:
                raise SystemExit(f"{name} did not start: see {LOGS / name}.log")
            time.sleep(1)
        print(f"{name} is serving http://{urlsplit(url).netloc}", flush=True)
        yield


@contextmanager
def _running(name, command, state, **variables):
    """Start a program, and at the end stop it and all that it started."""
    variables |= {
        "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
        "VIRTUAL_ENV": str(BIN.parent),
        # Galaxy would otherwise clone its own test data when a file is missing.
        "GALAXY_TEST_FETCH_DATA": "false",
        "GALAXY_TEST_FILE_DIR": str(state / "test-data"),
    }
    with (LOGS / f"{name}.log").open("w") as log:
        process = subprocess.Popen(
            [str(part) for part in command],
            cwd=state,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        yield process
    finally:
        process.kill()
        process.wait()
        # Each job has its own process group, but stays in the server's session.
        for pid in psutil.pids():
            with suppress(ProcessLookupError):
                if os.getsid(pid) == process.pid:
                    os.kill(pid, signal.SIGKILL)


def _answers(url):
    try:
        return requests.get(url, timeout=10).ok
    except requests.RequestException:
        return False
