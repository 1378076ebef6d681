from playwright.sync_api import expect

RECIPE = "# Onions\n\n1. Dice the onion.\n2. Fry it in oil.\n"


def test_typed_text_survives_failed_saves_and_reloads_and_only_saved_captions_are_drawn(phone, station, tmp_path):
    """One test, because starting the server and the browser takes most of its time."""
    server = station()
    page, errors, drawn_captions = phone.new_page(), [], []
    phone.on("weberror", errors.append)
    caption, status = page.locator("#steps textarea").first, page.locator("#steps [role=status]").first

    def get_stored_caption():
        return server.get(recipe_path).json()["plan"]["steps"][0]["caption"]

    def reload_recipe():
        page.reload()
        page.click("#to-shelf")
        page.click("#titles button")

    def record_drawing(route):
        drawn_captions.append(get_stored_caption())
        route.fulfill(json=server.get(recipe_path).json() | {"drawing": {"phase": "waiting", "ahead": 1}})

    page.route("**/drawing", record_drawing)
    page.goto(str(server.base_url))
    page.click("#to-shelf")
    page.fill("#pasted", RECIPE)
    page.reload()
    page.click("#to-shelf")
    expect(page.locator("#pasted")).to_have_value(RECIPE)
    page.click("#add")
    expect(page.locator("#recipe-title")).to_have_text("Onions")
    recipe_path = page.get_attribute("#pdf", "href").removesuffix("/pdf")
    planned_caption = get_stored_caption()

    # Saves fail: the draft survives a reload, is shown as unsaved, and blocks drawing.
    page.route("**/steps/1", lambda route: route.abort())
    caption.fill("Onion on marble.")
    expect(status).to_have_text("Not saved yet")
    reload_recipe()
    expect(page.locator("#pasted")).to_have_value("")
    expect(caption).to_have_value("Onion on marble.")
    page.click("#draw")
    expect(page.locator("#trouble")).to_contain_text("step 1 is not saved")
    expect(status).to_contain_text("Not saved. It is kept on this device")
    page.screenshot(path=tmp_path / "unsaved.png", full_page=True)
    assert (get_stored_caption(), drawn_captions) == (planned_caption, [])

    # The server answers again: the draft is saved without another edit.
    page.unroute("**/steps/1")
    expect(status).to_have_text("Saved")
    assert get_stored_caption() == "Onion on marble."

    caption.fill(" ")
    page.click("#draw")
    expect(status).to_have_text("Not saved. A caption cannot be empty.")

    # Another device's edit is shown before it can be drawn.
    caption.fill("Onion on slate.")
    caption.blur()
    expect(status).to_have_text("Saved")
    server.patch(f"{recipe_path}/steps/1", json={"caption": "Onion on oak."})
    page.click("#draw")
    expect(page.locator("#trouble")).to_contain_text("step 1 was changed elsewhere")
    expect(caption).to_have_value("Onion on oak.")
    assert drawn_captions == []

    # The tap that ends an edit saves it first. The queued job's captions are read-only.
    caption.fill("Onion on steel.")
    page.route(f"**/{recipe_path}", lambda route: route.abort() if drawn_captions else route.continue_())
    page.click("#draw")
    expect(page.locator("#drawing-task")).to_have_text("Waiting behind 1")
    expect(caption).not_to_be_editable()
    assert drawn_captions == ["Onion on steel."]
    assert not errors
