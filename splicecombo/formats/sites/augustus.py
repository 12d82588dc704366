"""The extrinsic configuration that tells AUGUSTUS how much to trust our hints."""

SOURCE = "S"
"""The hints' `src=` key. It must not be M, which forces AUGUSTUS to obey."""

# A hint's probability picks its class, and the class its bonus; a site without a hint
# pays the malus. Chosen on held-out Arabidopsis: larger bonuses cost precision.
_BOUNDARIES = (0.3, 0.6, 0.9)
_BONUSES = (1, 3, 10, 50)
_MALUS = 0.02
_FEATURES = (
    "start stop tss tts ass dss exonpart exon intronpart intron CDSpart CDS UTRpart "
    "UTR irpart nonexonpart genicpart"
)


def extrinsic_config() -> str:
    """Return the file for `--extrinsicCfgFile`; M and RM keep their usual meaning."""
    lines = ["[SOURCES]", f"M RM {SOURCE}", ""]
    lines += ["[SOURCE-PARAMETERS]", f"{SOURCE} individual_liability", "", "[GENERAL]"]
    graded = " ".join(map(str, (len(_BONUSES), *_BOUNDARIES, *_BONUSES)))
    for feature in _FEATURES.split():
        malus, ours = (_MALUS, graded) if feature in ("ass", "dss") else (1, "1 1")
        repeats = 1.15 if feature == "nonexonpart" else 1
        lines.append(
            f"{feature:>11} 1 {malus}  M 1 1e+100  RM 1 {repeats}  {SOURCE} {ours}"
        )
    return "\n".join(lines) + "\n"
