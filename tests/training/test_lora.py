import copy
import re

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

import cooksight
from cooksight import images
from cooksight.illustrate import drawing, lora, pictures
from cooksight.illustrate.photographed import Photographed
from cooksight.illustrate.settings import Settings
from cooksight.progress import unreported
from cooksight.training.lora import examples, fitting

PLAN = cooksight.Plan(title="Onion", steps=[{"text": "Cook.", "caption": f"In a bowl: {n}."} for n in range(2)])


@pytest.fixture(autouse=True)
def no_collecting(monkeypatch):
    monkeypatch.setattr(drawing.gc, "collect", lambda *_: 0)


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    """Recipes of 1 to 5 steps, all in much the same orange."""
    root, rng = tmp_path_factory.mktemp("photos"), np.random.default_rng(0)
    for length in range(1, 6):
        (root / f"r{length}").mkdir()
        (root / f"r{length}" / "steps.txt").write_text("".join(f"{n + 1}. Stir.\n" for n in range(length)))
        for step in range(length):
            images.write(
                (rng.integers(20, size=(40, 50, 3)) + np.array([220, 120, 0])).astype(np.uint8),
                root / f"r{length}/{step + 1}.jpg",
            )
    return root


def settings(folder, **choices):
    return Settings(str(folder), 32, steps=2, window=3, text_tokens=16, precision="float32", device="cpu", **choices)


def latents(studio, prompts):
    return torch.stack(list(studio.denoise(prompts, range(2), {}, unreported).values()))


@pytest.mark.parametrize("name", ["klein", "dev"])
def test_a_lora_lowers_the_held_out_loss_and_draws_the_same_once_saved(tiny, photos, tmp_path, monkeypatch, name):
    pipeline, folder = tiny(name)
    studios = []
    monkeypatch.setattr(fitting, "Studio", lambda *given: studios.append(drawing.Studio(*given)) or studios[-1])
    trained = fitting.train([photos], tmp_path, settings(folder), fitting.Schedule(8, rank=4, rate=3e-3))
    assert (trained.recipes, trained.held_out) == (4, 1)
    assert trained.loss_after < 0.98 * trained.loss_before

    loaded = drawing.Studio(settings(folder, lora=str(tmp_path), guidance=1), [2], print)
    assert loaded.settings.whole_text == "recipe"
    prompts = loaded.read(PLAN, range(2), unreported)
    assert torch.allclose(latents(loaded, prompts), latents(studios[0], prompts), atol=1e-3)
    plain = drawing.Studio(settings(folder, guidance=1), [2], print)
    assert not torch.allclose(latents(loaded, prompts), latents(plain, prompts), atol=1e-2)

    stock = copy.deepcopy(pipeline)
    stock.load_lora_weights(tmp_path)
    assert sum("lora" in key for key in stock.transformer.state_dict()) == len(load_file(trained.file))


def test_a_resumed_run_ends_where_a_whole_one_does_without_encoding_again(tiny, photos, tmp_path, monkeypatch):
    def trained(out, steps):
        return load_file(fitting.train([photos], out, settings(tiny("schnell")[1]), fitting.Schedule(steps)).file)

    whole = trained(tmp_path / "whole", 3)
    trained(tmp_path / "cut", 1)
    monkeypatch.delattr(drawing.Studio, "read")
    assert all(torch.equal(whole[name], weight) for name, weight in trained(tmp_path / "cut", 3).items())


def test_from_the_command_line_to_a_redone_step(run, tiny, photos, tmp_path, capfd):
    options = ["--model", tiny("schnell")[1], "--size", 32, "--text-tokens", 16, "--steps", 1]
    capfd.readouterr()
    result = run("train", "lora", photos, "--out", tmp_path / "lora", *options)
    assert re.search(r"4 of 5 recipes.\n.* loss was [0-9.]+ before", result.out)
    assert run("train", "lora", photos, "--out", tmp_path / "lora", *options, "--rank", 8).refused("--rank 16")
    PLAN.write(tmp_path)
    draw = ["illustrate", tmp_path / "plan.json", "--out", tmp_path / "out", *options]
    assert run(*draw, "--lora", tmp_path / "lora", "--fast").status == 0
    assert re.fullmatch("[0-9a-f]{16}", pictures.settings_of(tmp_path / "out" / "step-01.png").lora)
    assert run(*draw, "--redo", 1).refused("name it again with --lora")
    assert run(*draw, "--redo", 1, "--lora", tmp_path / "lora" / lora.FILE).status == 0


def test_someone_elses_lora_is_merged_at_its_weight(tiny, tmp_path):
    pipeline, folder = tiny("klein")
    down, up = torch.randn(2, 32), torch.randn(32, 2)
    layer = "diffusion_model.double_blocks.0.img_attn.proj"  # as ai-toolkit names it
    save_file({f"{layer}.lora_A.weight": down, f"{layer}.lora_B.weight": up}, tmp_path / "style.safetensors")
    studio = drawing.Studio(settings(folder, lora=str(tmp_path), lora_weight=0.5), [2], print)
    before, after = (
        model.transformer_blocks[0].attn.to_out[0].weight
        for model in (pipeline.transformer, studio.hold("transformer"))
    )
    assert torch.allclose(after - before, 0.5 * up @ down, atol=1e-5)
    assert studio.settings.whole_text is None


@pytest.mark.parametrize("fault", ["other model", "damaged", "pickle", "missing"])
def test_a_bad_lora_is_refused_in_one_line(run, tiny, tmp_path, capfd, fault):
    file = tmp_path / ("a.bin" if fault == "pickle" else "a.safetensors")
    if fault == "other model":
        layers = ("transformer.transformer_blocks.0.attn.to_q", "transformer.single_transformer_blocks.0.attn.to_q")
        save_file({f"{layer}.lora_{part}.weight": torch.ones(32, 32) for layer in layers for part in "AB"}, file)
    elif fault != "missing":
        file.write_text("no")
    PLAN.write(tmp_path)
    folder = tiny("klein")[1]
    capfd.readouterr()
    assert run(
        "illustrate", tmp_path / "plan.json", "--out", tmp_path / "out", "--model", folder, "--lora", file
    ).refused(file.name)


def test_photos_that_do_not_match_their_steps_are_refused(run, tmp_path):
    (tmp_path / "steps.txt").write_text("Stir.\nServe.")
    images.write(np.zeros((8, 8, 3), np.uint8), tmp_path / "1.png")
    assert run("train", "lora", tmp_path, "--out", tmp_path / "out").refused("1 picture for 2 steps")


def test_a_recipes_digest_is_the_one_in_checkpoints_from_version_0_1_0():
    steps = [{"text": "Mix.", "caption": "a"}, {"text": "Bake at 200C until golden, 15-20 minutes.", "caption": "b"}]
    recipe = Photographed("crepes", cooksight.Plan(title="Crêpes", steps=steps), ())
    assert examples.digest(recipe) == "c7490dac7d4a6eb5b7e73d52"
