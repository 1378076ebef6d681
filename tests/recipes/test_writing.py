import re

import pypdf
import pypdf.annotations
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from PIL import Image

import cooksight
from cooksight import images
from cooksight.recipes import names
from cooksight.recipes.writers.markdown import markdown

RECIPE = "# Œufs\n\n## Ingredients\n- 2 eggs\n\n## Method\n1. Beat the eggs.\n\n### Heat\n2. Bake at 180 °C.\n"
NASTY = "<img src=x> ![a](b) *c* `d` &amp; {{ 7*7 }} # ../../e"


@pytest.fixture
def recipe(tmp_path):
    (tmp_path / "eggs.md").write_text(RECIPE, encoding="utf-8")
    return tmp_path / "eggs.md"


@pytest.mark.parametrize("kind", ["cook", "md"])
def test_text_formats_read_back_with_their_pictures_counted_across_sections(kind, recipe, as_album, run, tmp_path):
    album, file = as_album(recipe), tmp_path / "out" / f"My eggs.{kind}"
    assert "would be written" in run("write", album, "--to", file, "--dry-run").out
    assert not file.parent.exists()
    assert run("write", album, "--to", file).status == run("write", album, "--to", file).status == 0
    assert cooksight.read_recipe(file) == cooksight.read_recipe(recipe)
    assert images.read(file.with_name("My eggs.2.jpg"))[0, 0, 0] == pytest.approx(80, abs=2)
    assert len(list(file.parent.iterdir())) == 3


def test_an_owners_files_are_never_written_over(as_album, run, recipe, tmp_path):
    (own := tmp_path / "Eggs.cook").write_text(text := "Beat @eggs{2}. -- well\n\nBake.")
    (photo := tmp_path / "Eggs.1.jpg").write_bytes(b"mine")
    assert "your own" in run("write", album := as_album(own), "--to", own).out
    assert (own.read_text(), photo.read_bytes(), (tmp_path / "Eggs.2.jpg").exists()) == (text, b"mine", True)
    assert run("write", album, "--to", recipe).refused("there already")
    assert run("write", album, "--to", tmp_path / "eggs.docx").refused(".cook, .md or .pdf")


def test_a_pdf_has_the_text_as_text_and_a_picture_for_each_step(as_album, run, tmp_path):
    album = as_album(cooksight.Plan(title="Œufs", steps=[{"text": text, "caption": "x"} for text in (NASTY, "Eat.")]))
    for _ in range(2):
        assert run("write", album, "--to", tmp_path / "out", "--format", "pdf").status == 0
    (page,) = pypdf.PdfReader(tmp_path / "out" / "œufs.pdf").pages
    assert NASTY in " ".join(page.extract_text().split())
    assert len(page.images) >= 2


def test_a_pdf_is_refused_rather_than_printed_with_empty_boxes(run, tmp_path):
    (tmp_path / "r.md").write_text("1. Fry the \U00018b00.", encoding="utf-8")
    assert run("write", tmp_path / "r.md", "--to", tmp_path / "r.pdf").refused("no font")


def test_text_stays_text_in_markdown():
    def tags(text):
        line = {"text": text, "section": text}
        plan = cooksight.Plan(title=text, ingredients=[line], steps=[line | {"caption": "x"}])
        return re.findall(r"<\w+", MarkdownIt().render(markdown(plan, ["a b.jpg"])))

    assert tags(NASTY) == tags("1. x") == tags("- x\n\n# y") == tags("egg")


@given(st.lists(st.text(max_size=80) | st.sampled_from(["CON", "..", "a", "A", "a 2", NASTY])))
def test_file_names_are_plain_and_distinct(titles):
    found = list(names.of_titles(titles))
    assert len(set(found)) == len(titles)
    assert all(re.fullmatch(r"[^-][^./\\:\s]*", name) and name != "con" and len(name.encode()) < 240 for name in found)


@pytest.fixture
def source_directory(tmp_path):
    directory = tmp_path / "recipes"
    directory.mkdir()
    (directory / "b.md").write_text("# Soup\n1. Dice the leek.")
    return directory


@pytest.mark.parametrize("extension", ["cook", "md", "pdf"])
def test_a_new_recipe_with_the_same_title_gets_a_new_file(extension, source_directory, tmp_path):
    output_directory = tmp_path / "out"
    cooksight.write_recipe(source_directory, output_directory, format=extension)
    expected_bytes = (output_directory / f"soup.{extension}").read_bytes()
    (source_directory / "a.md").write_text("# Soup!\n1. Fry the onion.")
    lines = cooksight.write_recipe(source_directory, output_directory, format=extension, pick="soup!")
    assert lines == [str(output_directory / f"soup-2.{extension}")]
    cooksight.write_recipe(source_directory, output_directory, format=extension)
    assert {path.stem for path in output_directory.iterdir()} == {"soup", "soup-2"}
    assert (output_directory / f"soup.{extension}").read_bytes() == expected_bytes


def test_a_conflict_in_a_collection_is_rejected_before_any_file_is_written(run, source_directory, tmp_path):
    (source_directory / "a.md").write_text("# Rice\n1. Boil the rice.")
    (tmp_path / "soup.md").write_text("# Soup\n1. Dice the leek finely.")
    assert run("write", source_directory, "--to", tmp_path, "--format", "md").refused("soup.md is there already")
    assert not (tmp_path / "rice.md").exists()


def test_a_pdf_from_version_0_1_0_is_replaced_unless_its_recipe_is_ambiguous(run, source_directory, tmp_path):
    command = ("write", source_directory, "--to", tmp_path, "--format", "pdf", "--dry-run")
    (tmp_path / "soup.pdf").write_bytes(b"%PDF-1.7\n<</Creator (cooksight)/Title (Soup)>>\n%%EOF\n")
    assert "soup.pdf would be written" in run(*command).out
    (source_directory / "a.md").write_text("# Soup\n1. Fry the onion.")
    assert run(*command).refused("soup.pdf is from an earlier cooksight")


def test_an_annotated_pdf_is_not_replaced(run, recipe, tmp_path):
    path = tmp_path / "eggs.pdf"
    cooksight.write_recipe(recipe, path)
    writer = pypdf.PdfWriter(path, incremental=True)
    writer.add_annotation(0, pypdf.annotations.Text(rect=(0, 0, 9, 9), text="Less salt"))
    writer.write(path)
    assert run("write", recipe, "--to", path).refused("there already")


def test_a_picture_from_version_0_1_0_is_replaced(as_album, recipe, tmp_path):
    path = tmp_path / "Eggs.1.jpg"
    Image.new("RGB", (8, 8)).save(path, comment="Generated by cooksight")
    cooksight.write_recipe(as_album(recipe), tmp_path / "Eggs.cook")
    assert Image.open(path).size == (32, 32)
