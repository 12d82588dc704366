"""Describe a model in words."""

import textwrap
from collections.abc import Iterator
from typing import Any

from splicecombo.model.model import Model

_REGIONS_SHOWN = 6


def describe(model: Model) -> dict[str, Any]:
    """Return the model's card, with what can be read off the model itself."""
    sites = {
        site_type: {
            "flanks": [part.upstream, part.downstream],
            "gc_donors": part.gc_donors,
            "prior": part.prior,
            "cases_kept": 0 if part.cases is None else len(part.cases.labels),
        }
        for site_type, part in model.sites.items()
    }
    return model.card | {
        "cutoff": model.cutoff,
        "context": model.context is not None,
        "sites": sites,
    }


def describe_in_words(model: Model) -> Iterator[str]:
    """Yield the lines of a short description."""
    card = describe(model)
    settings = ", ".join(f"{name} {value}" for name, value in card["settings"].items())
    facts = card.get("about", {}) | {
        "Method": card["method"]
        + (", with context" if card["context"] else ", without context"),
        "Settings": f"{settings or 'the defaults'}; seed {card['seed']}",
        "Made by": f"SpliceCombo {card['version']}",
        "Trained on": _source(card),
        "Learnt": card.get("learnt", "from labels taken as complete")
        + f"; genetic code {card['genetic_code'] or 1}",
    }
    for site_type, part in card["sites"].items():
        windows, (upstream, downstream) = card["windows"][site_type], part["flanks"]
        facts[site_type.title() + "s"] = (
            f"{windows['true']:,} true and {windows['false']:,} false windows, "
            f"{upstream} nt before and {downstream} after the junction; 1 candidate in "
            f"{1 / part['prior']:,.0f} is true"
            + ("; GC too" if part["gc_donors"] else "")
        )
    for name, text in facts.items():
        yield textwrap.fill(
            text, 88, initial_indent=f"{name + ':':<12}", subsequent_indent=" " * 12
        )

    yield ""
    yield f"What to expect, from held-out sites (default cut-off: {model.cutoff}):"
    if card.get("estimated_labels"):
        yield "(Against estimated labels, so these are no measure of the truth.)"
    yield f"{'type':<10}{'cut-off':>8}{'precision':>11}{'recall':>8}"
    for site_type, figures in card["expected"].items():
        for cutoff, rates in figures["cutoffs"].items():
            precision = (
                "-" if rates["precision"] is None else f"{rates['precision']:.3f}"
            )
            yield f"{site_type:<10}{cutoff:>8}{precision:>11}{rates['recall']:>8.3f}"
    for site_type, figures in card["expected"].items():
        yield (
            f"{site_type.title()} average precision: "
            f"{figures['average_precision']:.3f}, on "
            f"{figures['true_sites']:,} true sites"
        )


def _source(card: dict[str, Any]) -> str:
    if card["source"] != "genome":
        ratio = "the genome's" if card["calibrated_on"] == "genome" else "their"
        return (
            f"ready-cut windows; probabilities hold at {ratio} ratio of false to true"
        )
    regions = card["training_regions"]
    shown = ", ".join(
        f"{name}:{start + 1}-{end}" for name, start, end in regions[:_REGIONS_SHOWN]
    )
    more = len(regions) - _REGIONS_SHOWN
    return (
        f"{sum(end - start for _, start, end in regions) / 1e6:,.2f} Mb: {shown}"
        + (f" and {more:,} more" if more > 0 else "")
        + ("; known genes only" if card["scope"]["false_sites"] == "genes" else "")
    )
