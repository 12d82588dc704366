"""Test the suite on a real Galaxy. Run it through the targets of galaxy.mk."""

import argparse
import json
import os
import signal
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import checks
import servers
import suite
import yaml
from bioblend.galaxy import GalaxyInstance
from bioblend.toolshed import ToolShedInstance

REPORTS = suite.ROOT / ".galaxy" / "reports"
# A test mostly waits for Galaxy to notice that a job is ready or done.
PARALLEL_TESTS = 3
# These tests run on Pulsar, where each job has to compile its kernels.
ON_PULSAR = {"predict-in-shards"}
# These tools are served from the clone, whose package lies behind a link.
FROM_CLONE = {"shard", "merge", "info"}
STOP_SIGNALS = signal.SIGHUP, signal.SIGINT, signal.SIGTERM


def passes(server, path, expected):
    """Run the tests of one tool or workflow; say whether all ran and passed."""
    name = short_name(path)
    report = REPORTS / f"{name}.json"
    report.unlink(missing_ok=True)
    with report.with_suffix(".log").open("w") as log:
        suite.run(
            *("planemo", "test", "--engine", "external_galaxy", "--no_shed_install"),
            *("--galaxy_url", server.url, "--galaxy_user_key", server.user_key),
            *("--galaxy_admin_key", server.admin_key, "--test_timeout", 1800),
            *("--test_output", report.with_suffix(".html"), "--simultaneous_uploads"),
            *("--test_output_json", report, "--polling_backoff", 1, path),
            stdout=log,
            stderr=log,
            check=False,
        )
    # planemo silently drops the tests of a tool that Galaxy did not load.
    tests = json.loads(report.read_text())["tests"] if report.exists() else []
    failed = [test for test in tests if test["data"]["status"] != "success"]
    passed = len(tests) - len(failed)
    print(f"{name}: {passed} of {expected} passed", flush=True)
    for test in failed:
        data = test["data"]
        problems = data.get("execution_problem"), *data.get("output_problems", [])
        print(test["id"], *filter(None, problems), sep="\n  ", flush=True)
    return passed == expected > 0


def holds(check, *arguments):
    """Run a check of checks.py; say whether it found no problem."""
    problems = list(check(*arguments))
    title = check.__name__.replace("_", " ")
    print(f"{title}: {'no' if problems else 'yes'}", *problems, sep="\n  ", flush=True)
    return not problems


def short_name(path):
    return path.name.partition(".")[0]


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


@contextmanager
def galaxy_with_suite(scratch, sources, unpacked):
    dependencies = suite.build_job_environment(scratch)
    tools = [
        sources / "tools" / path.name if path.stem in FROM_CLONE else path
        for path in suite.tool_tests(unpacked)
    ]
    tables = unpacked / "tool_data_table_conf.xml.test"
    with servers.galaxy(scratch / "galaxy", dependencies, tools, tables) as server:
        yield server


def test(scratch, sources, names, on_pulsar=ON_PULSAR):
    """Lint, then test the tools, the workflows and, under that name, the forms."""
    unpacked = suite.unpack_tarball(sources)
    counts = suite.workflow_tests() | suite.tool_tests(unpacked)
    paths = {short_name(path): path for path in counts}
    chosen = [paths[name] for name in names or paths if name != "forms"]
    suite.lint(sources, unpacked)
    before = snapshot(sources) | snapshot(unpacked)
    # The server stops first, so that after an interrupt no planemo is left waiting.
    with (
        ThreadPoolExecutor(PARALLEL_TESTS) as pool,
        galaxy_with_suite(scratch, sources, unpacked) as server,
    ):
        remote = [path for path in chosen if short_name(path) in on_pulsar]
        runs = [
            pool.submit(
                passes, server.on_pulsar() if p in remote else server, p, counts[p]
            )
            for p in chosen
        ]
        results = [holds(checks.workflows_open_cleanly, server)]
        if not names or "forms" in names:
            results += [
                holds(checks.panel_has_tasks_then_stages, server, "default"),
                holds(checks.forms_offer_the_right_datasets, server),
                holds(checks.forms_preselect_no_species, server),
                holds(checks.search_puts_predict_first, server),
            ]
        results += [run.result() for run in runs]
        if paths["train-and-evaluate"] in chosen:
            results.append(holds(checks.refine_refuses_other_transcripts, server))
        results.append(holds(checks.summaries_start_with_the_outcome, server))
        if remote:
            folders = scratch / "galaxy", sources, unpacked
            check = checks.jobs_needed_no_shared_files
            results.append(holds(check, server.on_pulsar(), folders))
        if paths["predict-in-shards"] in remote:
            check = checks.merge_saw_the_records_of_the_scans
            results.append(holds(check, server.on_pulsar()))
    if not all(results):
        sys.exit(f"Some tests failed or did not run: see {REPORTS}")
    # Permissions do not bind root, so look for writes instead of forbidding them.
    if snapshot(sources) | snapshot(unpacked) != before:
        sys.exit("A job wrote into the tool folder")
    print(f"All {sum(counts[path] for path in chosen)} tests passed")


def pulsar(scratch, sources, names):
    """Run the tests of the tools, or of those named, on Pulsar."""
    names = names or [command for part in suite.panel().values() for command in part]
    test(scratch, sources, names, on_pulsar=names)


def toolshed(scratch, sources, names):
    """Upload to a Tool Shed, install into an empty Galaxy and test there on Pulsar."""
    about = yaml.safe_load((sources / ".shed.yml").read_text())
    repository = about["name"], about["owner"]
    unpacked = suite.unpack_tarball(sources)
    counts = suite.tool_tests(unpacked)
    chosen = [path for path in counts if not names or short_name(path) in names]
    jobs = suite.build_job_environment(scratch)
    tables = unpacked / "tool_data_table_conf.xml.test"
    with (
        ThreadPoolExecutor(PARALLEL_TESTS) as pool,
        servers.tool_shed(
            scratch / "shed", about["owner"], about["categories"]
        ) as shed,
        servers.galaxy(scratch / "galaxy", jobs, (), tables, shed.url) as server,
    ):
        target = "--shed_target", f"{shed.url}/", "--shed_key", shed.user_key
        suite.run("planemo", "shed_create", *target, sources)
        repositories = ToolShedInstance(shed.url).repositories
        revision = repositories.get_ordered_installable_revisions(*repository)[-1]
        client = GalaxyInstance(server.url, key=server.user_key)
        client.toolshed.install_repository_revision(
            shed.url, *repository, revision, new_tool_panel_section_label="SpliceCombo"
        )
        client.config.reload_toolbox()  # Panel views are built only on loading.
        installed = [t["id"] for t in client.tools.get_tools() if "/repos/" in t["id"]]
        if len(installed) != len(counts):
            sys.exit(f"{len(installed)} of {len(counts)} tools were installed")
        remote, folders = server.on_pulsar(), (scratch / "galaxy", unpacked)
        results = [
            holds(checks.workflows_open_cleanly, server),
            holds(checks.panel_has_tasks_then_stages, server, "splicecombo"),
            *pool.map(lambda path: passes(remote, path, counts[path]), chosen),
            holds(checks.jobs_needed_no_shared_files, remote, folders),
        ]
    if not all(results):
        sys.exit(f"The installed suite failed: see {REPORTS}")
    print(f"All {sum(counts[path] for path in chosen)} tests passed")


def timing(scratch, sources, names):
    """Time a predict job on each FASTA file; only the first has to compile the scan."""
    with galaxy_with_suite(scratch, sources, suite.unpack_tarball(sources)) as server:
        client = GalaxyInstance(server.url, key=server.user_key)
        history = client.histories.create_history()["id"]
        for name in names:
            upload = client.tools.upload_file(name, history, file_type="fasta")
            client.jobs.wait_for_job(upload["jobs"][0]["id"])
            genome = {"src": "hda", "id": upload["outputs"][0]["id"]}
            model = {"model|source": "builtin", "model|species": "human"}
            inputs = model | {"scan|genome|file": genome}
            start = time.monotonic()
            started = client.tools.run_tool(history, "splicecombo_predict", inputs)
            client.jobs.wait_for_job(started["jobs"][0]["id"], interval=0.5)
            print(f"{name}: {time.monotonic() - start:.0f} s", flush=True)


def serve(scratch, sources, names):
    """Serve the suite until interrupted."""
    with galaxy_with_suite(scratch, sources, suite.unpack_tarball(sources)):
        signal.pause()


def stop(received, frame):
    """Unwind, which stops the servers; a second signal must not cut that short."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    sys.exit(128 + received)


def main():
    actions = {
        action.__name__: action for action in (test, pulsar, toolshed, timing, serve)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=actions)
    parser.add_argument("names", nargs="*", help="tools to test, or files to time")
    args = parser.parse_args()
    for number in STOP_SIGNALS:
        signal.signal(number, stop)
    REPORTS.mkdir(parents=True, exist_ok=True)
    # Galaxy's job scripts do not quote paths, so keep its state out of the checkout.
    with tempfile.TemporaryDirectory(prefix="splicecombo-") as folder:
        scratch = Path(folder)
        os.environ["PLANEMO_GLOBAL_WORKSPACE"] = str(scratch / "planemo")
        actions[args.action](scratch, suite.copy_sources(scratch), args.names)


if __name__ == "__main__":
    main()
