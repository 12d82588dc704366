"""Messages name a form's fields when a form runs the program."""

import logging

import pytest
from wrapper_forms import WORDING

from splicecombo.cli.form_wording import message_handler
from splicecombo.cli.main import main


def worded(command, text):
    return message_handler(command).format(logging.makeLogRecord({"msg": text}))


@pytest.mark.parametrize(
    ("command", "text", "expected"),
    [
        ("crossval", "use --split random", "use 'Test on' set to 'Random folds'"),
        ("cbr", "raise --alpha or --beta.", "raise 'Alpha' or 'Beta'."),
        # One option, two labels
        ("train", "lower --flanks", "lower 'Window size'"),
        ("crossval", "lower --flanks", "lower 'Flank lengths to sweep'"),
        (
            "evaluate",
            "run splicecombo predict with --min-probability 0.",
            "run SpliceCombo predict with 'Lowest probability to report' set to 0.",
        ),
        (
            "predict",
            "try --no-context",
            "try 'Use the support of neighbouring sites' switched off",
        ),
        ("pca", "splicecombo pca: error: input: is empty", "Error: input: is empty"),
        ("predict", "contig a--seed and --spsc 100%", "contig a--seed and --spsc 100%"),
    ],
)
def test_advice_names_the_field(command, text, expected, monkeypatch):
    assert worded(command, text) == text
    monkeypatch.setenv("SPLICECOMBO_FORMS", str(WORDING))
    assert worded(command, text) == expected


def test_the_program_uses_the_wording(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("SPLICECOMBO_FORMS", str(WORDING))
    assert main(["extract", "-o", str(tmp_path / "windows.npz")]) == 1
    message = capsys.readouterr().err
    assert message.startswith("Error: give 'Genome' and 'Transcripts'")
    assert "--" not in message
