"""Lint the suite, build its Tool Shed tarball and give its jobs an environment."""

import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from xml.etree import ElementTree

import yaml

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(sys.executable).parent
PANEL = ROOT / "tools" / "tool_conf.xml.sample"
PYPI_NAMES = {"matplotlib-base": "matplotlib"}


def run(program, *arguments, **options):
    """Run a program of the server's environment; raise if it fails."""
    command = [str(part) for part in (BIN / program, *arguments)]
    options = {"check": True, "stdin": subprocess.DEVNULL} | options
    return subprocess.run(command, **options)


def copy_sources(scratch):
    """Copy the suite, since planemo writes its tarball beside the folder it packs."""
    sources, caches = scratch / "splicecombo", shutil.ignore_patterns("__pycache__")
    for name in "splicecombo", "test-data", "tools":
        shutil.copytree(ROOT / name, sources / name, symlinks=True, ignore=caches)
    for name in ".shed.yml", "LICENSE", "macros.xml":
        shutil.copy(ROOT / name, sources)
    return sources


def unpack_tarball(sources):
    """Return a folder that holds exactly what a Tool Shed would install."""
    run("planemo", "shed_build", sources)
    unpacked = sources.with_name("unpacked")
    with tarfile.open(f"{sources}.tar.gz") as tarball:
        tarball.extractall(unpacked, filter="data")
    return unpacked


def lint(sources, unpacked):
    """Fail on any warning of the three linters."""
    run("planemo", "lint", "--report_level", "warn", unpacked)
    # One asks the public Tool Shed; the other compares a URL with the folder's name.
    skipped = "version_bumped,shed_remote_repository_url"
    checks = "--tools", "--ensure_metadata", "--skip", skipped
    run("planemo", "shed_lint", "--report_level", "warn", *checks, sources)
    folders = (path.parent for path in workflow_tests())
    run("planemo", "workflow_lint", "--iwc", "--report_level", "warn", *folders)


def declared_requirements():
    """Return the version of each package that the wrappers require."""
    found = ElementTree.parse(ROOT / "macros.xml").iter("requirement")
    return {requirement.text: requirement.get("version") for requirement in found}


def build_job_environment(folder):
    """Install the declared requirements alone; return a Galaxy dependency folder."""
    versions = declared_requirements()
    python = versions.pop("python")
    pins = [f"{PYPI_NAMES.get(name, name)}=={v}" for name, v in versions.items()]
    jobs = folder / "jobs"
    run("uv", "venv", "--quiet", "--python", python, jobs)
    run("uv", "pip", "install", "--quiet", "--compile-bytecode", "-p", jobs, *pins)
    # Galaxy sources this file in each job that requires this Python. Not even root
    # can write below /dev/null, so a job that needs a home folder fails.
    script = folder / "dependencies" / "python" / python / "env.sh"
    script.parent.mkdir(parents=True)
    script.write_text(f'export PATH="{jobs}/bin:$PATH" HOME=/dev/null/home\n')
    return folder / "dependencies"


def panel():
    """Return the commands in each section of the tool panel."""
    return {
        section.get("name"): [Path(t.get("file")).stem for t in section.iter("tool")]
        for section in ElementTree.parse(PANEL).getroot()
    }


def commands_with(macro):
    """Return the commands whose form starts with a macro's fields in view."""
    return [
        path.stem
        for path in sorted(ROOT.glob("tools/*.xml"))
        if ElementTree.parse(path).findall(f"inputs/expand[@macro='{macro}']")
    ]


def tool_tests(unpacked):
    """Return the number of tests in each wrapper."""
    roots = {path: ElementTree.parse(path) for path in sorted(unpacked.glob("*.xml"))}
    return {
        path: len(tree.findall("tests/test"))
        for path, tree in roots.items()
        if tree.getroot().tag == "tool"
    }


def workflow_tests():
    """Return the number of tests of each workflow."""
    return {
        path: len(yaml.safe_load(path.with_name(f"{path.stem}-tests.yml").read_text()))
        for path in sorted(ROOT.glob("workflows/*/*/*.ga"))
    }
