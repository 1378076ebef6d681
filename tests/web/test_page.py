from peers import until
from playwright.sync_api import expect

from cooksight import images
from cooksight.oven import screen
from cooksight.simulate.cooks import Simulation

TOKEN = "a-token-of-some-length"


def loaded(page, selector):
    return until(lambda: page.locator(selector).first.evaluate("image => image.complete && image.naturalWidth"))


def test_from_a_photo_to_a_bake_and_the_next(phone, station, camera, tasmota, cook, tmp_path):
    server, camera.limit, requests, errors = station(f'[web]\ntoken = "{TOKEN}"'), 14, [], []
    url = str(server.base_url)
    phone.on("request", lambda request: requests.append(request.url))
    phone.on("weberror", errors.append)

    def look_at(page, name):
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        page.screenshot(path=tmp_path / f"{name}.png", full_page=True)

    page = phone.new_page()
    page.goto(f"{url}#{TOKEN}")
    page.select_option("#dish", "croissants")
    assert page.url == url
    page.set_input_files("#photo", cook / "0000.jpg")
    loaded(page, "#look")
    page.locator("#level").fill("0.5")
    until(lambda: "doneness=0.5" in page.get_attribute("#look", "src"))
    loaded(page, "#look")
    look_at(page, "choose")
    page.click("#start")
    loaded(page, "#target")
    page.close()

    page = phone.new_page()
    page.goto(url)
    loaded(page, "#live")
    until(lambda: page.get_attribute("#curve", "points").count(",") > 14)
    page.click("#headline")
    look_at(page, "cooking")
    assert tasmota.on
    camera.limit = 60
    expect(page.locator("#alarm")).to_have_text("Take it out. The heat is off.")
    until(lambda: page.evaluate("window.rang"))
    look_at(page, "done")
    page.click("#acknowledge")
    expect(page.locator("#another")).to_be_visible()

    page.click("#to-past")
    page.click("#past summary")
    page.locator("#past details input").fill("9")
    page.get_by_role("button", name="Basic").click()
    expect(page.get_by_role("button", name="Basic 9")).to_be_visible()
    loaded(page, "details figure img")
    loaded(page, ".repeat img")
    expect(page.locator(".repeat figcaption")).to_contain_text("doneness 0.50")
    look_at(page, "past")
    camera.place, camera.limit = -1, 3
    page.get_by_text("Cook it like this again").click()
    expect(page.locator("#cancel")).to_be_visible()
    assert not errors
    assert all(request.startswith((url, "data:")) for request in requests)


def test_a_recognised_dish_is_only_offered(phone, station, model, tmp_path):
    photo = tmp_path / "raw.png"
    for number in range(96):
        images.write(Simulation(31, 160).bake(number).film(0, 0)[0], photo)
        if (guess := model.recognise(photo)) and screen.food_logit(images.read(photo)) > screen.SURE:
            break
    page = phone.new_page()
    page.goto(str(station().base_url))
    page.select_option("#dish", "")
    page.set_input_files("#photo", photo)
    loaded(page, "#look")
    page.screenshot(path=tmp_path / "offered.png", full_page=True)
    assert page.input_value("#dish") == ""
    page.click("#suggestion")
    assert page.input_value("#dish") == guess


def test_a_photo_without_food_is_drawn_only_on_request(phone, station, cook, tmp_path):
    page = phone.new_page()
    page.goto(str(station().base_url))
    page.set_input_files("#photo", cook / "extras" / "empty-oven.jpg")
    expect(page.locator("#trouble")).to_contain_text("No food can be seen")
    expect(page.locator("#look")).to_be_hidden()
    page.screenshot(path=tmp_path / "no-food.png", full_page=True)
    page.click("#anyway")
    loaded(page, "#look")
    expect(page.locator("#anyway")).to_be_hidden()
    expect(page.locator("#trouble")).to_be_hidden()
