import numpy as np
import pytest
from matplotlib.image import imread
from planted_windows import planted

from splicecombo.core.dna import encode
from splicecombo.plots import stages as stage_plots
from splicecombo.stages.cbr import CaseBasedReasoner
from splicecombo.stages.pca import ScaledPCA


def test_letters_share_their_columns_information():
    codes = np.array([encode(s) for s in ("GAANA", "GACNN", "GCGNN", "GCTNN")])
    expected = np.zeros((5, 4))
    expected[0, 2], expected[1, :2], expected[4, 0] = 2, 0.5, 2
    assert np.allclose(stage_plots.letter_heights(codes, np.ones(4)), expected)
    weighted = stage_plots.letter_heights(codes, np.array([1.0, 1, 0, 0]))
    assert np.allclose(weighted[1], [2, 0, 0, 0])


def test_each_plot_is_drawn_in_colour(tmp_path):
    cases = np.random.default_rng(0).normal(size=(300, 3))
    windows = {
        "donor": planted(60, width=9, junction=3),
        "acceptor": planted(60, "acceptor"),
    }
    for plot, content in [
        (stage_plots.plot_logos, windows),
        (stage_plots.plot_variance, {"donor": ScaledPCA().fit(cases)}),
        (stage_plots.plot_cbr, {"donor": CaseBasedReasoner(beta=0.8).fit(cases)}),
    ]:
        plot(tmp_path / "plot.png", content)
        coloured = np.ptp(imread(tmp_path / "plot.png")[..., :3], axis=2) > 0.3
        assert coloured.mean() > 0.02


@pytest.mark.parametrize("plot", [stage_plots.plot_variance, stage_plots.plot_cbr])
def test_a_stage_that_the_method_lacks_gets_a_note(tmp_path, plot):
    plot(tmp_path / "plot.svg", {"donor": None})
    assert "This method has no" in (tmp_path / "plot.svg").read_text()
