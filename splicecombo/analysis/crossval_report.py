"""The tables, figures and plots of a cross-validation."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from splicecombo import __version__
from splicecombo.analysis.crossval import Protocol, Trial
from splicecombo.analysis.metrics import MEANINGS, Ranking
from splicecombo.core.outcome import outcome
from splicecombo.formats.output import atomic_folder, write_table
from splicecombo.plots import figures as plots

REPORT_FILES = (
    "folds.tsv",
    "summary.tsv",
    "measures.tsv",
    "metrics.json",
    "roc.png",
    "precision_recall.png",
    "flanks.png",
)
_KEYS = ("method", "type", "flank", "width")
# The first ten are the columns of Maji and Kanrar's Tables 2 and 3, in their order.
_COUNTS = ("true_sites", "false_sites", "tp", "fp", "tn", "fn")
_RATES = (
    "sensitivity",
    "specificity",
    "false_positive_rate",
    "mcc",
    "accuracy",
    "precision",
    "auroc",
    "average_precision",
    "specificity_at_sensitivity",
)


def write_report(folder: Path, trials: Sequence[Trial], protocol: Protocol) -> None:
    """Write `REPORT_FILES`; the last only after a flank sweep."""
    panels: dict[str, dict[str, Ranking]] = {}
    for trial in trials:
        panels.setdefault(_title(trial), {})[_name(trial)] = trial.pooled()
    with atomic_folder(folder) as new:
        folds, summary, measures, metrics, roc, recall, flanks = (
            new / n for n in REPORT_FILES
        )
        write_table(folds, _fold_rows(trials))
        write_table(summary, _summary_rows(trials))
        meanings = ((name, MEANINGS[name]) for name in _COUNTS + _RATES)
        write_table(measures, [("measure", "meaning"), *meanings])
        metrics.write_text(json.dumps(describe(trials, protocol), indent=2) + "\n")
        plots.plot_roc(roc, panels)
        plots.plot_precision_recall(recall, panels)
        if trials[0].flank is not None:
            _plot_flanks(flanks, trials)
    for trial in trials:
        mean = trial.over_folds("mean")
        shown = ("auroc", "average_precision", "sensitivity", "specificity", "mcc")
        figures = ", ".join(f"{n} {mean[n]:.4f}" for n in shown if mean[n] is not None)
        outcome.info("%s, %s: %s", trial.site_type, _name(trial), figures)


def describe(trials: Sequence[Trial], protocol: Protocol) -> dict[str, Any]:
    """Return the content of metrics.json.

    `donor` and `acceptor` hold the means of each type's first trial.
    """
    report: dict[str, Any] = {
        "schema_version": 1,
        "software_version": __version__,
        "protocol": asdict(protocol),
    }
    for trial in trials:
        if trial.site_type not in report:
            report[trial.site_type] = {"method": trial.method} | trial.over_folds(
                "mean"
            )
    report["trials"] = [
        {
            **dict(zip(_KEYS, _keys(trial), strict=True)),
            "sides": trial.sides,
            "split": trial.split,
            "mean": trial.over_folds("mean"),
            "sd": trial.over_folds("sd"),
            "folds": [
                {**f.metrics, "threshold": f.threshold, "settings": f.settings}
                for f in trial.folds
            ],
        }
        for trial in trials
    ]
    return report


def _keys(trial: Trial) -> tuple[object, ...]:
    return trial.method, trial.site_type, trial.flank, trial.width


def _title(trial: Trial) -> str:
    return f"{trial.site_type.capitalize()}s"


def _name(trial: Trial) -> str:
    sides = "+".join(map(str, dict.fromkeys(trial.sides)))
    return trial.method + ("" if trial.flank is None else f", {sides} nt")


def _fold_rows(trials: Sequence[Trial]) -> Iterator[Sequence[object]]:
    measures = _COUNTS + _RATES
    yield (*_KEYS, "fold", *measures, "threshold", "settings")
    for trial in trials:
        for number, fold in enumerate(trial.folds, 1):
            settings = ",".join(f"{k}={v}" for k, v in fold.settings.items()) or None
            values = (fold.metrics[name] for name in measures)
            yield (*_keys(trial), number, *values, fold.threshold, settings)
        for statistic in ("mean", "sd"):
            summary = trial.over_folds(statistic)
            yield (
                *_keys(trial),
                statistic,
                *(summary[n] for n in measures),
                None,
                None,
            )


def _summary_rows(trials: Sequence[Trial]) -> Iterator[Sequence[object]]:
    yield (*_KEYS, "split", "folds", *(n + end for n in _RATES for end in ("", "_sd")))
    for trial in trials:
        mean, spread = trial.over_folds("mean"), trial.over_folds("sd")
        values = (part[name] for name in _RATES for part in (mean, spread))
        yield (*_keys(trial), trial.split, len(trial.folds), *values)


def _plot_flanks(path: Path, trials: Sequence[Trial]) -> None:
    """Draw accuracy and auROC against the flank, with the folds' standard deviation."""
    sweeps: dict[str, dict[str, list[Trial]]] = {}
    for trial in sorted(trials, key=lambda trial: trial.flank or 0):
        sweeps.setdefault(_title(trial), {}).setdefault(trial.method, []).append(trial)
    measures = {"accuracy": "Accuracy", "auroc": "auROC"}
    with plots.saved_figure(path, 4.4 * len(sweeps), 5.5) as figure:
        grid = figure.subplots(len(measures), len(sweeps), sharex="col", squeeze=False)
        for column, (title, methods) in zip(grid.T, sweeps.items(), strict=True):
            for axes, (measure, label) in zip(column, measures.items(), strict=True):
                for method, sweep in methods.items():
                    axes.errorbar(
                        [trial.flank for trial in sweep],
                        [trial.over_folds("mean")[measure] or 0 for trial in sweep],
                        [trial.over_folds("sd")[measure] or 0 for trial in sweep],
                        marker="o",
                        capsize=3,
                        label=method,
                    )
                axes.set(ylabel=label)
                axes.grid(color="0.92")
            column[0].set(title=title)
            column[0].legend()
            column[-1].set(xlabel="Bases on each side, as far as the windows reach")
