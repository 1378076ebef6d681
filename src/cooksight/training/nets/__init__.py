"""Networks, apart from how they are trained and exported."""

from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file

from cooksight.errors import CooksightError
from cooksight.oven.manifest import BUNDLED, WEIGHTS, Manifest, Preset
from cooksight.training.nets.base import Nets
from cooksight.training.nets.edge import EdgeNets
from cooksight.training.nets.paper import PaperNets
from cooksight.training.nets.pix2pix import Pix2PixNets

KINDS: dict[Preset, type[Nets]] = {"edge": EdgeNets, "paper": PaperNets, "pix2pix": Pix2PixNets}


def open_nets(folder: Path) -> Nets:
    manifest = Manifest.read(folder)
    nets = KINDS[manifest.preset](manifest.model_copy(update={"version": Manifest.NEWEST}))
    try:
        weights = load_file(folder / WEIGHTS)
        if manifest.preset == "edge" and manifest.version == 1:  # it has no details, which rest on no other layer
            weights |= {name: w for name, w in load_file(BUNDLED / WEIGHTS).items() if ".details." in name}
        if manifest.preset == "edge" and manifest.version < 3:  # an untrained colour branch adds nothing
            weights |= {name: w for name, w in nets.state_dict().items() if name.startswith("encoder.colour.")}
        nets.load_state_dict(weights)
    except (OSError, SafetensorError, RuntimeError) as error:
        raise CooksightError(f"{folder / WEIGHTS} is missing, damaged or of another model") from error
    return nets.eval()
