import json
import os

import psutil
from peers import until
from playwright.sync_api import expect

NASTY = '<img src=x onerror="window.broken=1">'
STEPS = ["Roll the dough.", f"Serve {NASTY} later.", "Bake at 200C until golden, 15-20 minutes."]
PLAN = json.dumps({"title": f"{NASTY} rolls", "steps": [{"text": text, "caption": "dough"} for text in STEPS]})
RECIPE = "# Croissants\n\n- 500 g dough\n\n1. Roll the dough.\n2. Bake at 200C until golden, 15-20 minutes.\n"


def test_the_queue_yields_to_the_cook_and_can_be_cancelled(station, serve, tmp_path):
    server = station(f'[illustrate]\nmodel = "{tmp_path}"')
    private = serve(lambda _: (200, RECIPE.encode(), {}))
    assert "private network" in server.post("api/recipes", content=private.url).json()["detail"]
    assert not private.requests
    assert "no steps" in server.post("api/recipes", content="Hello").json()["detail"]
    first, second, again = (server.post("api/recipes", content=c).json()["names"][0] for c in (RECIPE, PLAN, RECIPE))
    assert list(server.get("api/recipes").json()) == [again, second]
    assert server.get("api/recipes/%2E%2E").status_code == 400

    server.post(f"api/recipes/{first}/drawing")
    assert server.post(f"api/recipes/{second}/drawing").json()["drawing"]["ahead"] == 1
    assert server.post(f"api/recipes/{first}/drawing").status_code == 409
    (worker,) = (each for each in psutil.Process().children(True) if "spawn_main" in " ".join(each.cmdline()))
    assert os.sched_getscheduler(worker.pid) == os.SCHED_IDLE
    assert "torch" not in " ".join(each.path for each in worker.parent().memory_maps())
    assert server.delete(f"api/recipes/{second}/drawing").json()["drawing"] is None
    assert server.delete(f"api/recipes/{first}/drawing").json()["drawing"] is None
    assert not worker.is_running()
    server.post(f"api/recipes/{first}/drawing?redo=1")
    until(lambda: "draw the whole recipe" in str(server.get(f"api/recipes/{first}").json()["drawing"]["note"]), 120)
    server.delete(f"api/recipes/{first}")
    assert list(server.get("api/recipes").json()) == [second]


def test_from_a_pasted_recipe_to_pictures_and_a_bake(phone, station, camera, tiny, tmp_path):
    server, camera.limit = station(f'[illustrate]\nmodel = "{tiny("klein")[1]}"\nsize = 32\nsteps = 1'), 5
    page, errors = phone.new_page(), []
    phone.on("weberror", errors.append)

    def look_at(name):
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        page.screenshot(path=tmp_path / f"{name}.png", full_page=True)

    page.goto(str(server.base_url))
    page.click("#to-shelf")
    page.set_input_files("#recipe-file", {"name": "plan.json", "mimeType": "text/json", "buffer": PLAN.encode()})
    expect(page.locator("#recipe-title")).to_have_text(f"{NASTY} rolls")
    expect(page.locator("#steps p").nth(1)).to_contain_text(NASTY)
    page.click("#to-shelf")
    page.fill("#pasted", RECIPE)
    look_at("shelf")
    page.click("#add")
    expect(page.locator("#recipe-title")).to_have_text("Croissants")
    page.locator("#steps textarea").first.fill("Dough on marble.")
    page.click("#draw")
    expect(page.locator("#cancel-drawing")).to_be_visible()
    look_at("drawing")
    expect(page.get_by_text("Draw this step again").first).to_be_visible(timeout=200_000)
    look_at("drawn")
    path = page.get_attribute("#pdf", "href")
    assert server.get(path).content.startswith(b"%PDF")
    assert server.get(path.removesuffix("/pdf")).json()["plan"]["steps"][0]["caption"] == "Dough on marble."

    page.click("#read")
    expect(page.locator("#cook-along")).to_be_hidden()
    page.click("#next")
    until(lambda: page.locator("#reading-picture").evaluate("image => image.complete && image.naturalWidth"))
    look_at("reading")
    page.click("#cook-along")
    expect(page.locator("#cancel")).to_be_visible()
    assert [server.status()[key] for key in ("dish", "target", "max_time")] == ["croissants", 0.45, 1620]
    page.click("#to-shelf")
    expect(page.locator("#reading-place")).to_contain_text("step 2 of 2")
    assert not errors


def test_a_timer_on_the_page(phone, station, tasmota, tmp_path):
    server, page = station(), phone.new_page()
    (name,) = server.post("api/recipes", content="# Stew\n1. Cover and bake for 4 seconds.").json()["names"]
    page.goto(str(server.base_url))
    assert server.post(f"api/recipes/{name}/steps/1/cook").json()["timer"]
    expect(page.locator("#headline")).to_contain_text("0:0")
    page.screenshot(path=tmp_path / "timer.png")
    expect(page.locator("#alarm")).to_have_text("Check the food. The heat is off.")
    assert not tasmota.on
