"""Against stand-ins for the routes that Mealie's and Tandoor's own sources define."""

import copy
import email
import json
from urllib.parse import urlsplit

import pytest

import cooksight

A, B = "Dice the onion.", "Fry it."


class Manager:
    broken = None

    def answer(self, request):
        if request.headers["Authorization"] != "Bearer secret":
            return 401, b"{}", {}
        kind, body = request.headers.get("Content-Type", ""), None
        if "multipart" in kind:
            parts = email.message_from_bytes(f"Content-Type: {kind}\n\n".encode() + request.body).get_payload()
            body = {p.get_param("name", header="content-disposition"): p.get_payload(decode=True) for p in parts}
            assert body["file"].startswith(b"\xff\xd8")
        if request.command == self.broken:
            return 500, b"", {}
        route = urlsplit(request.path).path.removeprefix("/sub/api/")
        return 200, json.dumps(self.reply(request.command, route, body or json.loads(request.body or "0"))).encode(), {}


class Mealie(Manager):
    PAGE = "g/home/r/onions"

    def __init__(self):
        steps = [{"id": t, "title": "", "text": t, "ingredientReferences": [{"referenceId": "r"}]} for t in (A, B)]
        self.recipe = {"id": "u1", "slug": "onions", "name": "Onions", "rating": 4, "recipeInstructions": steps}
        self.recipe["assets"] = [{"name": "mine", "icon": "mdi-file", "fileName": "mine.pdf"}]

    def reply(self, method, route, body):
        if (method, route) == ("POST", "recipes/onions/assets"):
            name, icon, extension = (body[key].decode() for key in ("name", "icon", "extension"))
            self.recipe["assets"].append({"name": name, "icon": icon, "fileName": f"{name}.{extension}"})
            return self.recipe["assets"][-1]
        assert route == "recipes/onions"
        self.recipe |= body or {}
        return self.recipe

    def pictures(self):
        folder, steps = "/sub/api/media/recipes/u1/assets/", self.recipe["recipeInstructions"]
        names = [asset["fileName"] for asset in self.recipe["assets"][1:]]
        assert all(step["text"].count("<img") == 1 for step in steps)
        assert all(f'<img src="{folder}{name}"' in step["text"] for step, name in zip(steps, names, strict=True))
        return names

    def rest(self):
        steps = [step | {"text": step["text"].partition("\n\n<img")[0]} for step in self.recipe["recipeInstructions"]]
        return self.recipe | {"assets": self.recipe["assets"][:1], "recipeInstructions": steps}


class Tandoor(Manager):
    PAGE = "view/recipe/7"

    def __init__(self):
        steps = [{"id": n, "instruction": text, "ingredients": [], "file": None} for n, text in enumerate((A, B))]
        self.recipe, self.files = {"id": 7, "name": "Onions", "steps": steps}, []

    def reply(self, method, route, body):
        match method, route.split("/"):
            case "GET", ["recipe", "7", ""]:
                return self.recipe
            case "GET", ["user-file", ""]:
                return {"results": self.files}
            case "POST", ["user-file", ""]:
                self.files.append({"id": len(self.files), "name": body["name"].decode()})
                return self.files[-1]
            case "PATCH", ["user-file", number, ""]:
                self.files[int(number)]["name"] = body["name"].decode()
            case "PATCH", ["step", number, ""]:
                self.recipe["steps"][int(number)] |= body | {"file": self.files[body["file"]["id"]]}
        return {}

    def pictures(self):
        assert [step["file"] for step in self.recipe["steps"]] == self.files
        return [file["name"] for file in self.files]

    def rest(self):
        return self.recipe | {"steps": [step | {"file": None} for step in self.recipe["steps"]]}


@pytest.fixture(params=[Mealie, Tandoor])
def manager(request, serve, monkeypatch):
    manager, name = request.param(), request.param.__name__.upper()
    manager.server = serve(manager.answer)
    manager.url = f"{manager.server.url}/sub/{manager.PAGE}"
    monkeypatch.setenv(f"{name}_URL", f"{manager.server.url}/sub/")
    monkeypatch.setenv(f"{name}_TOKEN", "secret")
    return manager


def test_pictures_are_attached_once_and_nothing_else_changes(manager, as_album, run):
    def writes(*options):
        manager.server.requests.clear()
        assert run("write", album, "--to", manager.url, *options).status == 0
        return any(request.command != "GET" for request in manager.server.requests)

    before, album = copy.deepcopy(manager.recipe), as_album(manager.url)
    assert not writes("--dry-run")
    manager.broken = "PATCH"
    assert run("write", album, "--to", manager.url).refused("500")
    manager.broken = None
    assert writes()
    first = manager.pictures()
    assert not writes()
    assert [step.text for step in cooksight.read_recipe(manager.url).steps] == [A, B]
    as_album(manager.url, shade=99)
    assert writes()
    assert len(first) == len(set(manager.pictures()) - set(first)) == 2
    assert manager.rest() == before


def test_pictures_of_other_steps_are_refused(manager, as_album, run, tmp_path):
    (tmp_path / "other.md").write_text(f"1. {A}\n2. Boil it.")
    assert run("write", as_album(tmp_path / "other.md"), "--to", manager.url).refused("illustrate it again")


def test_the_token_goes_nowhere_else_and_into_no_message(manager, serve, run, monkeypatch):
    other = serve(lambda _: (404, b"", {}))
    assert run("plan", f"{other.url}/sub/{manager.PAGE}").refused("404")
    assert "Authorization" not in other.requests[0].headers
    monkeypatch.setenv(f"{type(manager).__name__.upper()}_TOKEN", "hunter2")
    result = run("plan", manager.url)
    assert result.refused("_TOKEN")
    assert "hunter2" not in result.err


@pytest.mark.parametrize("manager", [Tandoor], indirect=True)
def test_a_file_of_the_owners_stays(manager, as_album):
    manager.recipe["steps"][0]["file"] = own = {"id": 50, "name": "my photo"}
    assert "your own" in cooksight.write_recipe(as_album(manager.url), manager.url)[0]
    assert (manager.recipe["steps"][0]["file"], len(manager.files)) == (own, 1)
