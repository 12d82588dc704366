"""The extrinsic configuration that tells AUGUSTUS how much to trust our hints."""

from collections.abc import Iterable

from splicecombo.core.sites import ACCEPTOR, DONOR

HINT_TYPES = {DONOR: "dss", ACCEPTOR: "ass"}
SOURCE = "S"
"""The hints' `src=` key. It must not be M, which forces AUGUSTUS to obey."""

# A hint's probability picks its class, and the class its bonus; a site without a hint
# pays the malus. Chosen on held-out Arabidopsis: larger bonuses cost precision.
_BOUNDARIES = (0.3, 0.6, 0.9)
# AUGUSTUS drops a hint whose bonus is exactly 1, and the site then pays the malus.
_BONUSES = (0.2, 3, 10, 50)
_MALUS = 0.02
# An intron stands for two sites, so these are about the squares of the others.
_INTRON_BONUSES, _INTRON_MALUS = (0.1, 10, 100, 2500), 0.001
_FEATURES = (
    "start stop tss tts ass dss exonpart exon intronpart intron CDSpart CDS UTRpart "
    "UTR irpart nonexonpart genicpart"
)


def extrinsic_config(site_types: Iterable[str]) -> str:
    """Return the file for `--extrinsicCfgFile`; M and RM keep their usual meaning."""
    lines = ["[SOURCES]", f"M RM {SOURCE}", ""]
    lines += ["[SOURCE-PARAMETERS]", f"{SOURCE} individual_liability", "", "[GENERAL]"]
    hinted = [HINT_TYPES.get(site_type, site_type) for site_type in site_types]
    bonuses, unhinted = (
        (_INTRON_BONUSES, _INTRON_MALUS) if "intron" in hinted else (_BONUSES, _MALUS)
    )
    graded = " ".join(map(str, (len(bonuses), *_BOUNDARIES, *bonuses)))
    for feature in _FEATURES.split():
        malus, ours = (unhinted, graded) if feature in hinted else (1, "1 1")
        repeats = 1.15 if feature == "nonexonpart" else 1
        lines.append(
            f"{feature:>11} 1 {malus}  M 1 1e+100  RM 1 {repeats}  {SOURCE} {ours}"
        )
    return "\n".join(lines) + "\n"
