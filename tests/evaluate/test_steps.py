import json
import shutil
import string
from itertools import combinations

import numpy as np
import pytest
import torch
import transformers
from PIL import Image

from cooksight import Plan, images

SIZES = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
TITLE = "<script>Stew</script>"


@pytest.fixture(scope="module")
def nets(tmp_path_factory):
    """A tiny random CLIP and DINOv2, saved as the real ones are."""
    torch.manual_seed(0)
    root = tmp_path_factory.mktemp("nets")
    tokens = [
        *string.ascii_lowercase,
        *(f"{c}</w>" for c in string.ascii_lowercase),
        "<|startoftext|>",
        "<|endoftext|>",
    ]
    tokenizer = transformers.CLIPTokenizer(vocab={token: n for n, token in enumerate(tokens)}, merges=[])
    crop = {"size": {"shortest_edge": 16}, "crop_size": 16}
    text, vision = (
        SIZES | {"vocab_size": 54, "bos_token_id": 52, "eos_token_id": 53},
        SIZES | {"image_size": 16, "patch_size": 8},
    )
    transformers.CLIPModel(transformers.CLIPConfig(text_config=text, vision_config=vision)).save_pretrained(
        root / "clip"
    )
    transformers.CLIPProcessor(transformers.CLIPImageProcessor(**crop), tokenizer).save_pretrained(root / "clip")
    transformers.Dinov2Model(transformers.Dinov2Config(**vision)).save_pretrained(root / "dino")
    transformers.BitImageProcessor(**crop).save_pretrained(root / "dino")
    return root


def write(root, seed, lengths=(1, 2, 4)):
    rng = np.random.default_rng(seed)
    for length in lengths:
        (folder := root / f"r{length}").mkdir(parents=True)
        steps = [{"text": "stir " * (1 + 30 * n), "caption": "unused"} for n in range(length)]
        Plan(title=TITLE, steps=steps).write(folder)
        for step in range(length):
            images.write(
                rng.integers(256, size=(2, 2, 3), dtype=np.uint8).repeat(12, 0).repeat(12, 1),
                folder / f"step-{step + 1:02}.png",
            )
    return root


@pytest.fixture
def drawn(tmp_path):
    return write(tmp_path / "drawn", 0)


@pytest.fixture
def score(run, nets, capfd):
    def command(*arguments):
        capfd.readouterr()
        return run("evaluate", "steps", *arguments, "--clip", nets / "clip", "--embedder", nets / "dino", "--json")

    return command


@torch.no_grad()
def test_the_metrics_are_as_defined(score, nets, drawn):
    results = json.loads(score(drawn).out)
    clip, dino = (transformers.AutoModel.from_pretrained(nets / name) for name in ("clip", "dino"))
    for_clip, for_dino = (transformers.AutoProcessor.from_pretrained(nets / name) for name in ("clip", "dino"))
    cosines, spreads = [], []
    for folder in sorted(drawn.iterdir()):
        pictures, texts = [Image.open(p) for p in images.pictures_in(folder)], [s.text for s in Plan.read(folder).steps]
        given = [
            for_clip(text=t, images=p, truncation=True, max_length=77, return_tensors="pt")
            for p, t in zip(pictures, texts, strict=True)
        ]
        cosines.append([100 * float(clip(**each).logits_per_image / clip.logit_scale.exp()) for each in given])
        embeddings = dino(**for_dino(pictures, return_tensors="pt")).last_hidden_state[:, 0]
        spreads += [np.mean([torch.dist(a, b) for a, b in combinations(embeddings, 2)])] if len(pictures) > 1 else []
    assert results["step_faithfulness"] == pytest.approx(np.mean([np.mean(each) for each in cosines]), abs=1e-3)
    assert results["goal_faithfulness"] == pytest.approx(np.mean([each[-1] for each in cosines]), abs=1e-3)
    assert results["consistency"] == pytest.approx(np.mean(spreads), abs=1e-4)
    assert [(row["steps"], "consistency" in row) for row in results["by_length"]] == [(1, False), (2, True), (4, True)]


def test_another_systems_bare_pictures_take_their_words_from_the_reference(score, drawn, tmp_path):
    real = write(tmp_path / "real", 1)
    for plan in drawn.glob("*/plan.json"):
        plan.unlink()
    (drawn / "r4" / "step-04.png").unlink()
    results = json.loads(score(drawn, "--reference", real).out)
    assert [row["step_count_difference"] for row in results["recipes"]] == [0, 0, 1]
    assert ["step_faithfulness" in row for row in results["recipes"]] == [True, True, False]
    assert results["consistency_gap"] == pytest.approx(abs(results["consistency"] - results["reference_consistency"]))
    assert "3 pictures for 4 steps" in results["failures"][0]


def test_a_reference_is_found_by_its_steps_and_its_plans_can_be_drawn(run, score, drawn, tmp_path):
    shutil.copytree(drawn / "r4", tmp_path / "real" / "another name")
    results = json.loads(score(drawn, "--reference", tmp_path / "real", "--only", "consistency").out)
    assert (results["consistency_gap"], "goal_faithfulness" in results) == (0, False)
    assert run("evaluate", "steps", drawn, "--inputs", tmp_path / "plans").status == 0
    assert [len(plan["steps"]) for plan in json.loads(run("plan", tmp_path / "plans", "--json").out)] == [2, 4, 1]


@pytest.fixture
def judged(score, serve, drawn, monkeypatch):
    monkeypatch.setattr("cooksight.chat.FIRST_WAIT", 0)
    monkeypatch.setenv("COOKSIGHT_LLM_KEY", "the planner's")

    def command(marks, *options):
        def answer(request):
            given = json.loads(json.loads(request.body)["messages"][1]["content"][0]["text"])
            return 200, json.dumps({"choices": [{"message": {"content": json.dumps(marks(given))}}]}).encode(), {}

        server = serve(answer)
        return score(drawn, "--only", "judge", "--judge", server.url, "--judge-model", "m", *options), server.requests

    return command


def test_a_failed_judgement_is_reported_and_not_counted(judged, tmp_path):
    def marks(given):
        if "steps" in given:
            return {"size": 2, "clarity": 1, "variety": 2, "completeness": 0, "count": 2}
        return {"faithfulness": 11 if len(given["earlier_steps"]) == 3 else 8, "ingredients": 6}

    result, requests = judged(marks, "--out", tmp_path / "report")
    results = json.loads(result.out)
    assert [results[name] for name in ("judged_faithfulness", "ingredient_accuracy", "usability")] == [8, 6, 7]
    assert (result.status, results["judgements"], results["failed_judgements"]) == (0, 10, 1)
    assert "r4, step 4" in result.err
    assert max(request.body.count(b"data:image/jpeg") for request in requests) == 4
    assert not any("Authorization" in request.headers for request in requests)
    page = (tmp_path / "report" / "report.html").read_text()
    assert TITLE not in page and "&lt;script&gt;Stew" in page and "1 of 10 judgements failed" in page


def test_a_judge_that_never_gives_marks_gives_no_figures(judged):
    result, _ = judged(lambda _: "I cannot see pictures.")
    assert result.status == 2
    assert not {"usability", "judged_faithfulness"} & set(json.loads(result.out))


def test_bad_input_is_one_line(run, nets, drawn, tmp_path):
    def refused(cause, *arguments):
        return run("evaluate", "steps", *arguments, "--json").refused(cause)

    assert refused("does not exist", tmp_path / "none")
    assert refused("--only takes", drawn, "--only", "taste")
    assert refused("needs --judge", drawn, "--only", "judge")
    assert refused("--judge takes an address", drawn, "--judge", "localhost")
    assert refused("is not a CLIP", drawn, "--clip", nets / "dino")
    assert refused("cannot load", drawn, "--only", "consistency", "--embedder", drawn)


def test_real_photos_of_one_recipe_are_nearer_than_those_of_several(run, shared, tmp_path):
    from huggingface_hub import snapshot_download

    try:
        dino = snapshot_download("facebook/dinov2-small", allow_patterns=["*.json", "*.safetensors"])
    except Exception as error:
        pytest.skip(f"facebook/dinov2-small cannot be downloaded: {type(error).__name__}")
    shutil.copytree(shared / "step-photos" / "r01", tmp_path / "one")
    (tmp_path / "several").mkdir()
    for name in ("r00", "r01", "r03"):
        shutil.copy(shared / "step-photos" / name / "step-01.jpg", tmp_path / "several" / f"{name}.jpg")
    result = run("evaluate", "steps", tmp_path, "--only", "consistency", "--embedder", dino, "--json")
    one, several = (row["consistency"] for row in json.loads(result.out)["recipes"])
    assert 10 < one < several
