import numpy as np
import pytest
import torch

from cooksight import CooksightError, Plan
from cooksight.illustrate import drawing, pictures
from cooksight.illustrate.sampling import noise, stages
from cooksight.illustrate.settings import METHODS, Settings, chosen
from cooksight.progress import unreported

PLAN = Plan(
    title="Onion", steps=[{"text": f"Cook {n}.", "caption": f"In a bowl: {n * 'diced '}onion."} for n in range(3)]
)


def settings(folder, **choices):
    return chosen(None, {"model": folder, "size": 32, "steps": 2, "precision": "float32", "device": "cpu"} | choices)


def studio_for(folder, **choices):
    studio = drawing.Studio(settings(folder, **choices), [3], print)
    return studio, studio.read(PLAN, range(3), unreported)


def latents(folder, **choices):
    studio, prompts = studio_for(folder, **choices)
    return torch.stack(list(studio.denoise(prompts, range(3), {}, unreported).values()))


@pytest.fixture(autouse=True)
def no_collecting(monkeypatch):
    monkeypatch.setattr(drawing.gc, "collect", lambda *_: 0)


@pytest.mark.parametrize("name", ["klein", "schnell"])
def test_the_joined_baseline_is_the_stock_pipeline_on_one_tall_picture(tiny, name):
    pipeline, folder = tiny(name)
    text = drawing.whole_recipe(PLAN, [step.caption for step in PLAN.steps])
    start = torch.cat([noise(Settings(), step, 4, 16) for step in range(3)])[None]
    if name == "klein":
        inputs = {"prompt": text, "latents": start.transpose(1, 2).unflatten(2, (6, 2))}
    else:
        inputs = {"prompt": "Onion", "prompt_2": text, "latents": start, "max_sequence_length": 256}
    seen = []
    inputs["callback_on_step_end"] = lambda *given: seen.append(given[3]["latents"]) or {}
    pipeline(**inputs, height=96, width=32, num_inference_steps=2, output_type="latent")
    assert "[step-3] In a bowl" in text
    assert torch.allclose(latents(folder, method="joined", joint_shift=True).flatten(0, 1), seen[-1][0], atol=1e-4)


def test_every_method_draws_something_of_its_own(tiny):
    drawn = [latents(tiny("schnell")[1], method=name, text_tokens=32) for name in METHODS]
    assert all(not torch.allclose(a, b, atol=1e-4) for n, a in enumerate(drawn) for b in drawn[:n])


def test_a_choice_overrides_its_method_and_an_unknown_method_is_refused():
    assert chosen("paper", {"method": "alone", "blend": 0.3}) == chosen("paper", {"blend": 0.3, "context_weight": 0})
    with pytest.raises(CooksightError, match="one of full, alone"):
        chosen(None, {"method": "best"})


def test_short_padding_keeps_every_word_as_the_model_knows_it(tiny):
    folder = tiny("klein")[1]
    (studio, whole), (_, short) = studio_for(folder), studio_for(folder, text_tokens=2)
    longest = studio.hold("encoder").encode(PLAN.steps[2].caption).length
    assert len(short.goal) < short.steps.shape[1] == longest < 512
    assert torch.equal(short.steps, whole.steps[:, :longest])


def test_the_whole_description_branch_can_end_early(tiny):
    assert [each.blend for each in stages(Settings(blend=0.2, blend_until=0.3), 10)] == [0.2] * 3 + [0] * 7
    folder = tiny("schnell")[1]
    assert torch.equal(latents(folder, blend_until=0), latents(folder, blend=0))


def test_the_cache_holds_nothing_from_one_drawing_to_the_next(tiny):
    with pytest.raises(CooksightError, match=r"only with FLUX\.1"):
        studio_for(tiny("klein")[1], cache=1)
    choices = {"steps": 4, "text_tokens": 32, "blend_until": 0.5}
    studio, prompts = studio_for(tiny("schnell")[1], cache=1, **choices)
    first, second = (studio.denoise(prompts, range(3), {}, unreported)[0] for _ in range(2))
    assert torch.equal(first, second)
    assert not torch.equal(first, latents(tiny("schnell")[1], **choices)[0])


@pytest.mark.parametrize("name", ["klein", "schnell"])
def test_quantised_weights_take_a_byte_and_change_little(tiny, name):
    studio, _ = studio_for(tiny(name)[1], quantise=True)
    assert studio.hold("transformer").transformer_blocks[0].attn.to_q.weight.itemsize == 1
    exact, near = (latents(tiny(name)[1], quantise=each, text_tokens=32) for each in (False, True))
    assert 0 < (exact - near).abs().mean() < 0.2 * exact.abs().mean()


def test_compiled_blocks_give_the_same_result(tiny, monkeypatch):
    graphs, compile = [], torch.compile
    monkeypatch.setattr(
        torch, "compile", lambda code: compile(code, backend=lambda graph, _: graphs.append(graph) or graph)
    )
    exact, compiled = (latents(tiny("klein")[1], compile=each, text_tokens=32) for each in (False, True))
    assert graphs
    assert torch.allclose(exact, compiled, atol=1e-5)


def test_a_picture_of_version_1_still_gives_its_settings(tmp_path):
    from PIL import Image, PngImagePlugin

    notes = PngImagePlugin.PngInfo()
    notes.add_text(
        "cooksight",
        '{"version": 1, "settings": {"model": "dev", "size": 256, "seed": 4, "blend": 0.1, "context_weight": 0.2,'
        ' "window": 10, "joint_shift": false, "redrawn": false, "device": "auto", "precision": "auto"}}',
    )
    Image.fromarray(np.zeros((4, 4, 3), np.uint8)).save(tmp_path / "step-01.png", pnginfo=notes)
    assert pictures.settings_of(tmp_path / "step-01.png") == Settings("dev", 256, 4, blend=0.1, context_weight=0.2)
