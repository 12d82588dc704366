"""Read the Galaxy wrappers. Run this file to renew tools/form_wording.json."""

import json
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).parents[1]
MACROS = ElementTree.parse(ROOT / "macros.xml").getroot()
WORDING = ROOT / "tools" / "form_wording.json"


def wrapper(command):
    """Return a wrapper, with each macro that it uses placed inside the call."""
    return _expand(ElementTree.parse(ROOT / "tools" / f"{command}.xml").getroot())


def _expand(element):
    for call in element.findall(".//expand"):
        macro = MACROS.find(f"xml[@name='{call.get('macro')}']")
        defaults = {k.removeprefix("token_"): v for k, v in macro.items() if "_" in k}
        body = ElementTree.fromstring(ElementTree.tostring(macro))
        for name, value in (defaults | call.attrib).items():
            for part in body.iter():
                for key, text in part.items():
                    part.set(key, text.replace(f"@{name.upper()}@", value))
        call.append(_expand(body))
    return element


def form_wording(command):
    """Return what a form calls its tool, each option and each choice."""
    tool = wrapper(command)
    wording = {f"splicecombo {command}": tool.get("name")}
    for param in tool.iterfind("inputs//param[@argument]"):
        option, label = param.get("argument"), f"'{param.get('label')}'"
        off = " switched off" if param.get("falsevalue") == option else ""
        wording[option] = label + off
        for choice in param.iter("option"):
            name = choice.text.partition(":")[0]
            wording[f"{option} {choice.get('value')}"] = f"{label} set to '{name}'"
    return wording


def all_wording():
    tools = sorted(path.stem for path in (ROOT / "tools").glob("*.xml"))
    return {name: form_wording(name) for name in tools if name != "macros"}


if __name__ == "__main__":
    WORDING.write_text(json.dumps(all_wording(), indent=1) + "\n")
