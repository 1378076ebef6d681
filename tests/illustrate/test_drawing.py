import numpy as np
import pytest
import torch
from PIL import Image

from cooksight import Plan
from cooksight.illustrate import drawing
from cooksight.illustrate.parts import Parts
from cooksight.illustrate.sampling import noise
from cooksight.illustrate.settings import Settings
from cooksight.progress import unreported

CAPTIONS = ["On a board: diced onion.", "In a frying pan: golden brown diced onion and oil.", "On a plate: 洋葱 🧅"]


def plan(captions=CAPTIONS):
    return Plan(title="Fried onion", steps=[{"text": "Cook.", "caption": caption} for caption in captions])


def settings(folder, **choices):
    return Settings(model=str(folder), size=64, steps=2, precision="float32", device="cpu").but(**choices)


def draw(folder, captions=CAPTIONS, kept=None, tell=print, **choices):
    steps = range(len(captions))
    pictures = drawing.draw(plan(captions), steps, kept or {}, settings(folder, **choices), unreported, tell)
    return np.stack([np.asarray(picture) for _, picture in pictures]).astype(int)


@pytest.mark.parametrize("name", ["klein", "klein-base", "dev", "schnell"])
def test_with_no_blend_and_no_context_a_backbone_equals_its_stock_pipeline(tiny, name):
    pipeline, folder = tiny(name)
    start = torch.stack([noise(Settings(seed=5), step, 16, 16) for step in range(3)])
    if name.startswith("klein"):
        inputs = {"prompt": CAPTIONS, "latents": start.transpose(1, 2).unflatten(2, (4, 4))}
    else:
        inputs = {"prompt": ["Fried onion"] * 3, "prompt_2": CAPTIONS, "latents": start}
        inputs["max_sequence_length"] = 256 if name == "schnell" else 512
    stock = pipeline(**inputs, height=64, width=64, num_inference_steps=2, output_type="np").images * 255

    assert stock.std() > 5
    assert np.abs(draw(folder, seed=5, blend=0, context_weight=0) - stock).max() < 0.55
    assert np.abs(draw(folder, seed=5, blend=0.3, context_weight=0) - stock).max() > 3
    assert np.abs(draw(folder, seed=5, blend=0, context_weight=1) - stock).max() > 1


@pytest.mark.parametrize("name", ["klein", "dev"])
def test_recipes_of_different_lengths_do_not_affect_each_other(tiny, name):
    _, folder = tiny(name)
    alone = draw(folder)
    assert len(draw(folder, CAPTIONS * 2, window=4, size=32)) == 6
    assert (draw(folder) == alone).all()
    assert (draw(folder, seed=1) != alone).any()


def test_a_redrawn_step_sees_the_other_pictures(tiny):
    _, folder = tiny("klein")
    dark, light = ({step: Image.new("RGB", (64, 64), shade) for step in (0, 2)} for shade in ("black", "white"))
    assert len(draw(folder, kept=dark)) == 1
    assert (draw(folder, kept=dark, blend=0.5) != draw(folder, kept=light, blend=0.5)).any()
    assert (draw(folder, kept=dark, blend=0) == draw(folder, kept=light, blend=0)).all()


@pytest.mark.parametrize("name", ["klein", "dev"])
def test_a_picture_is_encoded_as_the_inverse_of_decoding(tiny, name, monkeypatch):
    parts = Parts.find(settings(tiny(name)[1]), 1, print)
    vae, pixels, seen = parts.vae(), torch.rand(3, 64, 64), []
    vae.decoder.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0]))
    monkeypatch.setattr(vae, "post_quant_conv", None)
    parts.backbone.decode(vae, parts.backbone.encode(vae, pixels))
    with torch.no_grad():
        assert torch.allclose(seen[0], vae.encode(pixels[None]).latent_dist.mode(), atol=1e-5)


@pytest.mark.parametrize("name", ["klein", "dev"])
def test_offloading_changes_nothing(tiny, name, monkeypatch):
    _, folder = tiny(name)
    whole = draw(folder)
    monkeypatch.setattr(
        "cooksight.illustrate.machine.Placement.offloaded", property(lambda _: True, lambda *_: None), raising=False
    )
    assert Parts.find(settings(folder), 1, print).placement.offloaded
    assert (draw(folder) == whole).all()


@pytest.mark.parametrize("name", ["klein", "dev"])
def test_only_a_captions_own_tokens_take_context(tiny, name):
    encoder = Parts.find(settings(tiny(name)[1]), 1, print).encoder()
    caption = CAPTIONS[1]
    ids = encoder._tokenizer(encoder.wrap(caption)).input_ids
    assert encoder._tokenizer.decode([ids[place] for place in encoder.encode(caption).ends]) == caption


def test_a_caption_that_is_too_long_is_told_of(tiny):
    told = []
    assert len(draw(tiny("klein")[1], ["oil", "zq " * 400], tell=told.append, size=32, steps=1)) == 2
    assert any("step 2 is too long" in line for line in told)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
@pytest.mark.parametrize("name", ["klein", "dev"])
@pytest.mark.parametrize("offloaded", [False, True])
def test_cuda_draws_what_the_cpu_does(tiny, name, offloaded, monkeypatch):
    _, folder = tiny(name)
    on_cpu, kept = draw(folder), {0: Image.new("RGB", (64, 64))}
    monkeypatch.setattr(
        "cooksight.illustrate.machine.Placement.offloaded", property(lambda _: offloaded, lambda *_: None), False
    )
    for precision, most in (("float32", 0.5), ("bfloat16", 8), ("float16", 8)):
        assert np.abs(draw(folder, device="cuda", precision=precision) - on_cpu).mean() < most
    assert len(draw(folder, kept=kept, device="cuda", precision="auto")) == 2
