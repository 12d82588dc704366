"""Bring the trees of older files up to date, one format version at a time.

A step spells out its version's constants, since the code's own may change.
"""

from typing import Any

from splicecombo.core.records import Tree

_SHAPE_1 = {
    "floor": -8.5,
    "shortest_stretch": 1000,
    "exon_knots": [
        1,
        15,
        30,
        45,
        60,
        80,
        100,
        130,
        160,
        200,
        260,
        400,
        700,
        1400,
        3000,
    ],
    "intron_knots": [1, 18, 30, 42, 50, 56, 62, 68, 75, 82, 90, 105, 130, 180, 250],
    "pool_lengths": [400.0, 3000.0, 25000.0],
    "longest_noncoding_exon": 400,
    "look_back": 48,
    "coding_knee": 10.0,
}


def windows_from_1(tree: Tree) -> None:
    tree["settings"] = _settings(tree.pop("card"))


def stage_from_1(tree: Tree) -> None:
    tree["settings"] = _settings(tree.pop("card"))
    for part in tree["parts"].values():
        encoder = part["stages"]["encoder"]
        if encoder["class"] == "LocalEncoder":
            fitted = encoder["fitted"]
            whole, pop = fitted["features_"], fitted.pop
            folds = zip(pop("fold_tables_"), pop("fold_coding_"), strict=True)
            fitted["features_"] = _features(whole)
            fitted["fold_features_"] = {
                str(fold): _features(whole | {"tables": tables, "coding": coding})
                for fold, (tables, coding) in enumerate(folds)
            }


def model_from_1(tree: Tree) -> None:
    card = tree.pop("card")
    tree["refined"] = card.pop("calibrated_on") == "genome"
    tree["settings"], tree["notes"] = _settings(card), card
    for part in tree["sites"].values():
        for scorer in (part["scorer"], *part["fold_scorers"].values()):
            if "features" in scorer:
                scorer["features"] = _features(scorer["features"])
    if (context := tree["context"]) is not None:
        context["shape"] = _SHAPE_1 | {"floor": context.pop("floor")}
        context["blocks"] = ["chain", "local", "neighbours"]
        context["room_edges"] = [100, 300, 1000, 3000, 10_000]


def _settings(card: Tree) -> Tree:
    """Take the settings out of a card."""
    ratio = card.pop("false_ratio", None)
    settings: dict[str, Any] = {
        "method": card.pop("method"),
        "seed": card.pop("seed"),
        "parameters": card.pop("settings", {}),
        "false_ratio": ratio and float(ratio),
        "genetic_code": 1,
    }
    if scope := card.pop("scope", None):
        settings |= {name: scope.pop(name) for name in ("regions", "strand")}
        settings["scope"] = scope | {"spans": card.pop("training_regions")}
    return settings


def _features(old: Tree) -> Tree:
    """Name the blocks that version 1 held as anonymous rows."""
    layout = old["layout"]
    blocks = {
        "frames": {
            "exon_side": old["exon_side"],
            "room": layout["frame_room"],
            "coding": old["coding"],
        },
        "composition": {
            "segments": layout["composition"],
            "table": old["composition"],
            "mean_cpg": old["mean_cpg"],
        },
        "markov": {
            "segments": layout["learnt"],
            "tables": old["tables"],
            "signal_rows": layout["signal_rows"],
            "near_rows": layout["near_rows"],
        },
        "motifs": {"segments": layout["motifs"], "tables": layout["motif_tables"]},
    }
    fade = {"line": old["gate"], "typical": old["typical"], "hopeless": old["hopeless"]}
    return {"blocks": blocks, "fade": fade}
