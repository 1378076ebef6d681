import numpy as np
import pytest
import torch
from pytorch_fid import fid_score
from pytorch_fid import inception as reference
from scipy import linalg
from skimage.metrics import structural_similarity
from torchmetrics.functional.image import lpips as reference_lpips
from torchvision.models import vgg as torchvision_vgg

from cooksight import CooksightError, images
from cooksight.evaluate.oven.ssim import ssim
from cooksight.training.fid import Inception, frechet_distance
from cooksight.training.framing import stack
from cooksight.training.lpips import Lpips

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def pictures(frames):
    return [images.resize(frame, 224, 224) for frame in (frames[0], frames[len(frames) // 2], frames[-1])]


def test_ssim_agrees_with_scikit_image(pictures):
    options = {"channel_axis": 2, "gaussian_weights": True, "use_sample_covariance": False}
    for picture in pictures:
        assert ssim(pictures[0], picture) == pytest.approx(
            structural_similarity(pictures[0], picture, **options), abs=1e-5
        )


def test_lpips_agrees_with_torchmetrics(pictures, vgg, monkeypatch):
    features = torchvision_vgg.make_layers(torchvision_vgg.cfgs["D"])
    torch.nn.ModuleDict({"features": features}).load_state_dict(torch.load(vgg))
    monkeypatch.setattr(reference_lpips, "_get_tv_model_features", lambda *_, **__: features)
    small = [images.resize(picture, 64, 64) for picture in pictures]
    first, others, ours = stack(small[:1] * 3, CPU), stack(small, CPU), Lpips.open(vgg)
    wanted = reference_lpips._NoTrainLpips(net="vgg")(first, others, normalize=True).flatten().tolist()
    assert wanted[1] > 0.01
    assert ours(first, others).tolist() == pytest.approx(wanted, abs=1e-5)
    assert ours.distances(small[:1], small)[0] == pytest.approx(wanted, abs=1e-5)


def test_the_standard_networks_features_agree_with_pytorch_fid(pictures, inception, monkeypatch):
    monkeypatch.setattr(reference, "load_state_dict_from_url", lambda *_, **__: torch.load(inception))
    with torch.no_grad():
        wanted = reference.InceptionV3().eval()(stack(pictures, CPU))[0].flatten(1).numpy()
    ours = Inception(CPU, inception)
    assert ours.name == "FID"
    np.testing.assert_allclose(ours.features(pictures), wanted, atol=1e-4 * wanted.max())


@pytest.mark.parametrize("counts", [(300, 200), (10, 14)])
def test_the_frechet_distance_agrees_with_pytorch_fid(counts, monkeypatch):
    root = linalg.sqrtm
    monkeypatch.setattr(linalg, "sqrtm", lambda matrix, disp=True: root(matrix) if disp else (root(matrix), 0))
    rng = np.random.default_rng(0)
    sets = [rng.normal(shift, 1, (count, 24)) @ rng.normal(size=(24, 24)) for shift, count in enumerate(counts)]
    moments = [moment for rows in sets for moment in (rows.mean(axis=0), np.cov(rows, rowvar=False))]
    assert frechet_distance(*sets) == pytest.approx(fid_score.calculate_frechet_distance(*moments), rel=1e-5)


def test_the_wrong_weights_are_one_line(vgg):
    with pytest.raises(CooksightError, match="does not hold the weights of inception_v3"):
        Inception(CPU, vgg)
