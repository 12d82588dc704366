"""What planemo cannot test: the panel, the search, forms, summaries and Pulsar.

Each check yields its problems.
"""

import json
import re

import suite
from bioblend import ConnectionError as Refusal
from bioblend.galaxy import GalaxyInstance

SEARCHES = "splice", "splice sites", "find splice sites", "predict splice sites"
# What must be among the 255 characters that Galaxy keeps of a job's summary
OUTCOMES = {
    "audit": r"\d+ are doubtful",
    "crossval": r"sensitivity \d",
    "evaluate": r"precision \d",
    "explain": r"Explained \d+ sites",
    "filter": r"Kept [\d,]+ of",
    "introns": r"Found [\d,]+ introns",
    "predict": r"Found [\d,]+ donors|Scored \d+ windows",
    "sites": r"Listed [\d,]+ donors",
    "train": r"Learnt a model",
    "variants": r"Scored \d+",
}


def connect(server):
    return GalaxyInstance(server.url, key=server.user_key)


def get(client, path, **parameters):
    reply = client.make_get_request(f"{client.url}/{path}", params=parameters)
    reply.raise_for_status()
    return reply.json()


def command_of(tool_id):
    """Return the command of one of our tools, also from a Tool Shed's long id."""
    name = tool_id.partition("splicecombo_")[2].partition("/")[0]
    return "sites" if name == "rank" else name


def id_of(command):
    """A tool with `sites` in its id would beat predict in any search for sites."""
    return "splicecombo_" + ("rank" if command == "sites" else command)


def workflows_open_cleanly(server):
    client = connect(server)
    for path in suite.workflow_tests():
        imported = client.workflows.import_workflow_dict(json.loads(path.read_text()))
        view = get(client, f"workflows/{imported['id']}/download", style="editor")
        problems = [step["errors"] for step in view["steps"].values() if step["errors"]]
        for problem in *problems, *view["upgrade_messages"].values():
            yield f"{path.stem}: {problem}"


def panel_has_tasks_then_stages(server, view):
    shown = {
        section["name"]: [
            command_of(item["id"])
            for item in section["elems"]
            if "version" in item
            if "text" not in item
        ]
        for section in get(connect(server), "tools", view=view)
        if section.get("name", "").startswith("SpliceCombo")
    }
    if list(shown.items()) != list(suite.panel().items()):
        yield f"The {view} panel is {shown}"


def search_puts_predict_first(server):
    client = connect(server)
    # The search box matches names in the browser, and keeps this order among equals.
    listed = [tool["id"] for tool in get(client, "tools", in_panel=False)]
    results = {"the search box": listed}
    results |= {repr(words): get(client, "tools", q=words) for words in SEARCHES}
    for search, found in results.items():
        commands = list(filter(None, map(command_of, found)))
        if commands[:1] != ["predict"]:
            yield f"For {search}, the order is {commands}"


def forms_offer_the_right_datasets(server):
    """Upload files as a user would, with the predictions last, and open the forms."""
    client = connect(server)
    history = client.histories.create_history()["id"]
    annotations = "test.gff3.gz", "SJ.out.tab", "piece.embl"
    for name in "test.fa.gz", *annotations, "shard_1.bed":
        upload = client.tools.upload_file(suite.ROOT / "test-data" / name, history)
    for job in client.jobs.get_jobs(history_id=history):
        client.jobs.wait_for_job(job["id"], interval=1)
    datasets = {d["name"]: d for d in client.datasets.get_datasets(history_id=history)}

    def form(command, state=None):
        built = client.tools.build(id_of(command), state, history_id=history)
        return {field["name"]: field for field in built["inputs"]}, built[
            "state_inputs"
        ]

    def offered(field):
        # Galaxy adds "(as bed)" to the name of a dataset that it would convert.
        return {option["name"] for option in field["options"]["hda"]}

    for command in suite.commands_with("annotation"):
        fields, state = form(command)
        if state["annotation"]:
            yield f"{command} preselects an annotation"
        if missing := set(annotations) - offered(fields["annotation"]):
            yield f"{command} does not offer {missing} as they are"

    fields, state = form("ingest")
    if state["genome"]["file"]["values"][0]["id"] != datasets["test.fa.gz"]["id"]:
        yield "ingest does not preselect the FASTA file as the genome"
    fields, _ = form("ingest", {"genome|source": "text"})
    [case] = [case for case in fields["genome"]["cases"] if case["value"] == "text"]
    if "piece.embl" not in offered(case["inputs"][0]):
        yield "ingest does not offer EMBL as the genome"

    sites = {"src": "hda", "id": upload["outputs"][0]["id"]}
    try:
        client.tools.run_tool(history, "splicecombo_evaluate", {"predictions": sites})
        yield "evaluate starts without an annotation"
    except Refusal as refusal:
        if "'annotation': at least 1" not in refusal.body:
            raise


def forms_preselect_no_species(server):
    client = connect(server)
    history = client.histories.create_history()["id"]
    for command in suite.commands_with("model"):
        form = client.tools.build(id_of(command), history_id=history)
        if form["state_inputs"]["model"]["source"] != "auto":
            yield f"{command} does not start at the automatic model"
    try:
        client.tools.run_tool(history, "splicecombo_rank", {"given|sequence": "ACGT"})
        yield "sites starts without a species"
    except Refusal as refusal:
        if "Choose a species" not in refusal.body:
            raise


def refine_refuses_other_transcripts(server):
    """Repeat the workflow's refine job with the held-out genome's transcripts."""
    client = connect(server)
    [workflow, *_] = (
        invocation
        for found in client.workflows.get_workflows()
        if "train in stages" in found["name"]
        for invocation in client.workflows.get_invocations(found["id"])
    )
    [job] = client.jobs.get_jobs(
        tool_id="splicecombo_refine", invocation_id=workflow["id"]
    )
    inputs = client.jobs.show_job(job["id"])["inputs"]
    history = client.histories.create_history()["id"]
    upload = client.tools.upload_file(suite.ROOT / "test-data" / "known.bed", history)
    client.jobs.wait_for_job(upload["jobs"][0]["id"], interval=1)
    inputs["transcripts"] = upload["outputs"][0]
    inputs = {name: {"src": "hda", "id": d["id"]} for name, d in inputs.items()}
    started = client.tools.run_tool(history, "splicecombo_refine", inputs)
    job = client.jobs.wait_for_job(started["jobs"][0]["id"], interval=1, check=False)
    shown = client.datasets.show_dataset(started["outputs"][0]["id"])["misc_info"]
    if job["state"] != "error" or not re.match("Error: .*transcripts", shown):
        yield f"refine ended as {job['state']}, with {shown!r}"


def summaries_start_with_the_outcome(server):
    """Read what the history shows of each job so far; it must name no option."""
    client = connect(server)
    for job in client.jobs.get_jobs():
        if not (command := command_of(job["tool_id"])):
            continue
        output, *_ = client.jobs.show_job(job["id"])["outputs"].values()
        shown = client.datasets.show_dataset(output["id"])["misc_info"] or ""
        outcome = OUTCOMES.get(command, "") if job["state"] == "ok" else r"\AError: "
        if not re.search(outcome, shown) or re.search(r"--[a-z]", shown):
            yield f"{command} shows {shown!r}"


def jobs_needed_no_shared_files(server, galaxy_folders):
    """Pulsar shares this machine's disk, so look for paths that only Galaxy has."""
    client = connect(server)
    user = client.users.get_current_user()["id"]
    jobs = get(client, "jobs", user_id=user, view="admin_job_list")
    jobs = [job for job in jobs if command_of(job["tool_id"])]
    if not jobs:
        yield "No job ran on Pulsar"
    for job in jobs:
        if job["job_runner_name"] != "pulsar":
            yield f"{job['tool_id']} did not run on Pulsar"
        for folder in galaxy_folders:
            if f"{folder}/" in job["command_line"]:
                yield f"{job['tool_id']} reads from {folder} on Pulsar"


def merge_saw_the_records_of_the_scans(server):
    """BED has no room for a scan's record, so it must have come as an extra file."""
    client = connect(server)
    jobs = client.jobs.get_jobs(tool_id="splicecombo_merge")
    summaries = [client.jobs.show_job(j["id"], True)["tool_stderr"] for j in jobs]
    if not any("all from" in summary for summary in summaries):
        yield f"merge said {summaries}"
