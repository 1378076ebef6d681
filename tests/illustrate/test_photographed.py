import json

import numpy as np
import pytest

from cooksight import CooksightError, images
from cooksight.illustrate.photographed import read_photographed


def picture(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    images.write(np.zeros((8, 8, 3), np.uint8), path)


@pytest.mark.parametrize("form", ["{n}. {text}\n", "{n}) {text}\r\n\r\n", "{text}\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_recipegen_as_people_save_it(tmp_path, form, encoding):
    texts = ["Dice the onion.", "1.5 kg of beef goes in.", *["Stir."] * 9]
    for number in range(1, 12):
        picture(tmp_path / "test" / "Stew" / f"{number}.jpg")
    picture(tmp_path / "test" / "Stew" / "cover.jpg")
    lines = (form.format(n=n, text=text) for n, text in enumerate(texts, 1))
    (tmp_path / "test" / "Stew" / "steps.txt").write_bytes("".join(lines).encode(encoding))
    (found,) = read_photographed(tmp_path, print)
    assert (found.name, found.plan.title, found.mismatch) == ("test/Stew", "Stew", None)
    assert [step.text for step in found.plan.steps] == texts
    assert "diced onion" in found.plan.steps[0].caption
    assert [path.stem for path in found.pictures] == [str(number) for number in range(1, 12)]


def test_a_line_above_numbered_steps_is_the_title(tmp_path):
    picture(tmp_path / "1.jpg")
    (tmp_path / "steps.txt").write_text("Onion soup\n1. Dice the onion.\n2. Boil it.")
    (found,) = read_photographed(tmp_path, print)
    assert (found.plan.title, found.mismatch) == ("Onion soup", "it has 1 picture for 2 steps")


def test_vgsi_gives_each_method_of_each_cooking_article(tmp_path):
    def article(number, goal, methods):
        steps = [
            [{"headline": "Boil the rice.", "step_id": f"{number}_{m}_{s}"} for s in range(2)] for m in range(methods)
        ]
        return json.dumps({"goal": goal, "category_hierarchy": ["Home"], "methods": [{"steps": s} for s in steps]})

    lines = [article(1, "How to Cook Rice", 3), article(2, "How to Hang a Door", 1), '{"goal": "Cook"}']
    (tmp_path / "WikihowText_data.json").write_text("\n".join(lines))
    for name in ("train/1_0_0", "test/1_0_1", "train/1_1_1", "train/2_0_0"):
        picture(tmp_path / "wiki_images" / f"{name}.png")
    told = []
    found = read_photographed(tmp_path, told.append)
    assert [(each.name, len(each.pictures), each.mismatch) for each in found] == [("1_0", 2, None), ("1_1", 1, None)]
    assert "no picture of 1_2_0" in told[0] and "line 3: methods" in told[1]


def test_a_folder_without_recipes_is_refused(tmp_path):
    with pytest.raises(CooksightError, match="holds no recipes"):
        read_photographed(tmp_path, print)


def test_the_real_step_photos_are_all_paired(shared):
    found = read_photographed(shared / "step-photos", print)
    assert [each.mismatch for each in found] == [None] * 17
