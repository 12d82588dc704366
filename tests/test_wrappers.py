"""The Galaxy wrappers keep up with the command line. tests/galaxy/ runs them."""

import argparse
import json
import re
import tomllib
from importlib import import_module
from xml.etree import ElementTree

import pytest
from wrapper_forms import MACROS, ROOT, WORDING, all_wording, form_wording, wrapper

from splicecombo import __version__
from splicecombo.cli.main import COMMANDS

RECIPE = (ROOT / "tools" / "bioconda" / "meta.yaml").read_text()
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
# conda-forge's names for two of the dependencies
PYPI_NAMES = {"matplotlib-base": "matplotlib", "python-isal": "isal"}
TOKENS = {token.get("name"): token.text for token in MACROS.findall("token")}
# --chunk-size changes only the use of memory, and Galaxy shows SVG as text.
NOT_OFFERED = {"--help", "--chunk-size", "svg"}
# The wrapper sets these itself, or from the field of another option.
NO_FIELD = {"--output", "--threads", "--plot", "--plot-format", "--export", "--no-pca"}
NO_FIELD |= {"--scores"}


def template(tool):
    return re.sub("@[A-Z_]+@", lambda name: TOKENS[name[0]], tool.findtext("command"))


def options(command):
    parser = argparse.ArgumentParser()
    import_module(f"splicecombo.cli.{command}").add_arguments(parser)
    return {a.option_strings[-1]: a for a in parser._actions if a.option_strings}


def offered_values(tool):
    return {option.get("value") for option in tool.find("inputs").iter("option")}


def test_there_is_one_wrapper_for_each_command():
    stems = {path.stem for path in (ROOT / "tools").glob("*.xml")}
    assert stems == {*COMMANDS, "macros"}


def test_wrappers_and_workflows_have_the_version_of_the_package():
    assert TOKENS["@TOOL_VERSION@"] == __version__
    assert f'set version = "{__version__}"' in RECIPE
    workflows = "".join(path.read_text() for path in ROOT.glob("workflows/*/*/*.ga"))
    expected = f"{__version__}+galaxy{TOKENS['@VERSION_SUFFIX@']}"
    assert set(re.findall('"tool_version": "(.*)"', workflows)) == {expected}


def test_wrappers_require_the_dependencies_of_the_package():
    needed = {re.match(r"[\w-]+", line)[0] for line in PROJECT["dependencies"]}
    required = {PYPI_NAMES.get(r.text, r.text) for r in MACROS.iter("requirement")}
    assert required == needed | {"python"}


def test_the_recipe_has_the_dependencies_and_the_program_of_the_package():
    lines = re.findall(r"- (\S+) (>=\S+)", RECIPE.partition("  run:\n")[2])
    required = {PYPI_NAMES.get(name, name) + bound for name, bound in lines}
    needed = {line.partition(";")[0].strip() for line in PROJECT["dependencies"]}
    assert required == needed | {f"python{PROJECT['requires-python']}"}
    assert f"splicecombo = {PROJECT['scripts']['splicecombo']}" in RECIPE


def test_both_panels_list_every_tool_in_one_order():
    panel = ElementTree.parse(ROOT / "tools" / "tool_conf.xml.sample")
    listed = [tool.get("file").removesuffix(".xml") for tool in panel.iter("tool")]
    assert sorted(listed) == sorted(COMMANDS)
    view = (ROOT / "tools" / "panel_views" / "splicecombo.yml").read_text()
    ids = [command.replace("sites", "rank") for command in listed]
    assert re.findall(r"type: tool, id: splicecombo_(\w+)", view) == ids


def test_the_wording_of_messages_is_that_of_the_forms():
    advice = "run python tests/wrapper_forms.py"
    assert json.loads(WORDING.read_text()) == all_wording(), advice


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_has_a_field_for_messages_to_name(command):
    needed = options(command).keys() - NOT_OFFERED - NO_FIELD
    assert needed <= form_wording(command).keys()


@pytest.mark.parametrize("command", COMMANDS)
def test_a_tool_that_takes_a_model_names_it_in_its_output(command):
    tool = wrapper(command)
    takes_model = bool(tool.findall("inputs//conditional[@name='model']"))
    assert ("@MODEL_NAME@" in tool.find("outputs//data").get("label")) == takes_model


def test_every_built_in_model_is_offered():
    models = {path.stem for path in (ROOT / "splicecombo" / "models").glob("*.npz")}
    species = MACROS.findall(".//param[@name='species'][@type]/option")
    assert {option.get("value") for option in species} == models | {"unset"}


@pytest.mark.parametrize("command", COMMANDS)
def test_no_species_is_preselected(command):
    for model in wrapper(command).iterfind("inputs//conditional[@name='model']"):
        chosen = [option.get("value") for option in model.findall(".//*[@selected]")]
        has_genome = command not in ("info", "sites")
        assert chosen == ["auto" if has_genome else "builtin", "unset"]


@pytest.mark.parametrize("command", COMMANDS)
def test_wrapper_passes_every_option_and_no_other(command):
    tool = wrapper(command)
    assert tool.get("id") == f"splicecombo_{command}".replace("sites", "rank")
    texts = [template(tool)]
    for switch in tool.iterfind("inputs//param[@type='boolean']"):
        if re.search(rf"\$[\w.]*{name_of(switch)}\b", texts[0]):
            texts += [switch.get("truevalue", ""), switch.get("falsevalue", "")]
    passed = set(re.findall(r"--[a-z][\w-]*", " ".join(texts)))
    assert passed == options(command).keys() - NOT_OFFERED


def name_of(param):
    return param.get("name") or param.get("argument").strip("-").replace("-", "_")


@pytest.mark.parametrize("command", COMMANDS)
def test_wrapper_offers_every_choice(command):
    choices = {c for option in options(command).values() for c in option.choices or ()}
    assert choices - NOT_OFFERED <= offered_values(wrapper(command))


@pytest.mark.parametrize("command", COMMANDS)
def test_numbers_in_the_form_start_at_the_defaults_of_the_command(command):
    for param in wrapper(command).iterfind("inputs//param[@argument]"):
        if param.get("type") in ("integer", "float"):
            value = param.get("value")
            default = options(command)[param.get("argument")].default
            assert (value and float(value)) == default, param.get("argument")


@pytest.mark.parametrize("command", COMMANDS)
def test_no_text_of_the_user_is_put_into_a_command(command):
    tool = wrapper(command)
    assert not re.search(r"\.(name|element_identifier)\b", template(tool))
    for param in tool.iterfind("inputs//param/sanitizer/.."):
        assert not re.search(rf"\$[\w.]*\b{name_of(param)}\b", template(tool))
