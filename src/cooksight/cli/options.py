"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")]
DishName = Annotated[str | None, typer.Option(metavar="DISH", help="What is in the oven; see `cooksight dishes`.")]
ModelFolder = Annotated[Path | None, typer.Option(metavar="DIR", help="A model to use in place of the bundled one.")]
Seed = Annotated[int, typer.Option(min=0, max=2**63 - 1, metavar="N", help="The same seed gives the same result.")]
ConfigFile = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", envvar="COOKSIGHT_CONFIG", help="Default: cooksight.toml in your configuration folder."
    ),
]
Pick = Annotated[str | None, typer.Option(metavar="TITLE", help="Words from its title, to take one recipe of several.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
Provider = Annotated[
    str | None, typer.Option(metavar="NAME", help="An ONNX Runtime execution provider, such as cuda. Default: cpu.")
]
Vgg = Annotated[Path | None, typer.Option(metavar="FILE", help="VGG-16 weights for LPIPS, to save the download.")]
Inception = Annotated[Path | None, typer.Option(metavar="FILE", help="The standard FID network, or a local copy.")]
Backbone = Annotated[
    str | None, typer.Option(metavar="NAME|DIR", help="klein (the default), dev, schnell, a Hub name or a folder.")
]
Size = Annotated[int | None, typer.Option(metavar="PX", help="Width and height. Default: 512.")]
Blend = Annotated[
    float | None, typer.Option(metavar="SHARE", help="How much the pictures attend to each other. Default: 0.1.")
]
ContextWeight = Annotated[
    float | None, typer.Option(metavar="SHARE", help="How much the recipe colours each caption. Default: 0.2.")
]
Window = Annotated[int | None, typer.Option(metavar="N", help="Most steps drawn together. Default: 10.")]
TextTokens = Annotated[
    int | None, typer.Option(metavar="N", help="Pad captions only so far. Default: as the model does.")
]
Device = Annotated[str | None, typer.Option(metavar="NAME", help="cuda, cuda:N, mps or cpu.")]
