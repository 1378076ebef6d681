import httpx
import pytest
from peers import free_port, until
from playwright.sync_api import expect

from cooksight.station.config import data_folder

LOAF = """# Sourdough
1. Heat the oven to 240C.
2. Bake covered for 1 second, then reduce the oven to 220C.
3. Uncover and bake for another 25 minutes, until deeply browned.
"""
TURKEY = "# Turkey\n1. Roast the turkey at 180C for 15 minutes per pound."


def start_page(phone, server):
    page = phone.new_page()
    page.goto(str(server.base_url))
    page.click("#to-cook")
    return page


def open_step(page, title, step_number):
    page.click("#to-shelf")
    page.get_by_role("button", name=title).click()
    page.click("#read")
    for _ in range(step_number - 1):
        page.click("#next")


def test_an_open_page_rings_after_a_restart_even_if_the_status_was_lost(phone, launch, camera, tmp_path):
    camera.limit = 5
    port = free_port()
    (tmp_path / "c.toml").write_text(f'camera = "{camera.url}"\ninterval = 0.2\n')

    def start_server():
        process = launch("serve", "--config", tmp_path / "c.toml", "--port", port)
        return process, httpx.Client(base_url=process.stdout.readline().strip(), trust_env=False, timeout=20)

    process, server = start_server()
    server.post("api/cook", json={"dish": "croissants"})
    page = start_page(phone, server)
    expect(page.locator("#cancel")).to_be_visible()
    process.terminate()
    process.wait()
    process, server = start_server()
    expect(page.locator("#alarm")).to_have_text("Check the food. Turn the oven off.")
    until(lambda: page.evaluate("window.rang"))
    page.screenshot(path=tmp_path / "restarted.png")

    process.kill()
    process.wait()
    next(data_folder().glob("status-*.json")).unlink()
    start_server()
    with page.expect_response(lambda response: response.url.endswith("api/cook") and response.ok):
        page.evaluate("window.rang = false")
    page.evaluate("window.rang = false")
    until(lambda: page.evaluate("window.rang"))
    page.click("#acknowledge")
    expect(page.locator("#choose")).to_be_visible()


def test_the_page_asks_for_an_open_time_and_goes_on_with_a_bake(phone, station, tasmota, tmp_path):
    server = station()
    for recipe in (LOAF, TURKEY):
        server.post("api/recipes", content=recipe)
    page = start_page(phone, server)
    open_step(page, "Sourdough", 2)
    page.click("#cook-along")
    expect(page.locator("#alarm")).to_contain_text("go on to step 3")
    page.screenshot(path=tmp_path / "stage.png")
    page.click("#acknowledge")
    expect(page.locator("#alarm")).to_be_hidden()
    page.click("#to-shelf")
    page.click("#next")
    page.get_by_role("button", name="Go on with the bake").click()
    expect(page.locator("#cancel")).to_be_visible()
    assert (server.status()["max_time"], tasmota.on) == (pytest.approx(1501, abs=0.5), True)

    server.delete("api/cook")
    page.click("#to-shelf")
    open_step(page, "Turkey", 1)
    page.click("#cook-along")
    expect(page.locator("#trouble")).to_contain_text("time in minutes")
    page.screenshot(path=tmp_path / "time.png")
    page.fill("#bake-minutes", "180")
    page.click("#cook-along")
    expect(page.locator("#cook-warning")).to_contain_text("core temperature")
    assert server.status()["max_time"] == 180 * 60
