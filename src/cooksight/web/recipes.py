"""The API for recipes: add one, edit its captions, have it drawn, and cook its oven step."""

from pathlib import PurePath
from typing import Annotated

import anyio
from fastapi import APIRouter, HTTPException, Query, Request, Response
from pydantic import BaseModel, Field

from cooksight import images
from cooksight.documents import Part
from cooksight.recipes import fetching, names
from cooksight.recipes.plans import Plan, Text
from cooksight.recipes.readers import is_address
from cooksight.station.along import RecipeBake
from cooksight.station.oven import Oven
from cooksight.station.status import Status
from cooksight.web import chores
from cooksight.web.background import Task
from cooksight.web.cooks import PICTURE
from cooksight.web.drawings import Drawing, Drawings
from cooksight.web.previews import UPLOAD_SECONDS
from cooksight.web.shelf import Shelf

READING_SECONDS, PICTURE_SIZE = 50, 768
FILE_BODY = {"requestBody": {"required": True, "content": {"*/*": {"schema": {"type": "string", "format": "binary"}}}}}


class Added(BaseModel):
    names: list[str]
    notes: list[str]


class BakeInfo(BaseModel):
    timer: bool = Field(description="It gets a timer, because no camera can judge it.")
    needs_time: bool = Field(description="The recipe does not settle its time, so it starts only with a `max_time`.")
    steps: list[int] = Field(description="This step and those that keep the food in the oven.")


class StartBakeRequest(Part):
    max_time: str | None = Field(None, description="For the whole bake, with units, like `90m`.")


class Kept(BaseModel):
    plan: Plan
    pictures: list[str | None] = Field(description="For each step, a mark that changes when its picture does.")
    oven: list[str | None] = Field(description="Each step's oven mark, in words.")
    bakes: list[BakeInfo | None] = Field(description="For each oven step, the cook that it starts.")
    drawing: Drawing | None
    can_draw: bool


class Caption(Part):
    caption: Text


def routes(oven: Oven, drawings: Drawings) -> APIRouter:
    router, shelf = APIRouter(prefix="/api/recipes"), Shelf(oven.config.recipes)
    uploads, one_at_a_time = anyio.Semaphore(2), anyio.CapacityLimiter(1)

    def read(data: bytes, name: str) -> Added:
        page = fetching.Page(data, name, None, False)
        if len(data) < 10_000 and is_address(text := data.decode(errors="replace")):
            page = fetching.fetch(text, public_only=True)
        task = Task(chores.plan, page.data, page.name, page.charset, page.is_html)
        plans, notes = task.result(seconds=READING_SECONDS)
        return Added(names=[shelf.add(plan) for plan in plans], notes=notes)

    def describe_bake(plan: Plan, step_number: int) -> BakeInfo:
        bake = RecipeBake.from_recipe(plan, step_number)
        is_watched = bake.is_watchable() and bool(oven.config.camera)
        step_numbers = [stage.number for stage in bake.stages]
        return BakeInfo(timer=not is_watched, needs_time=bake.needs_time(is_watched), steps=step_numbers)

    @router.get("")
    def titles() -> dict[str, str]:
        """By name."""
        return shelf.titles()

    @router.post("", openapi_extra=FILE_BODY)
    async def add(request: Request, file: Annotated[str, Query(max_length=255)] = "") -> Added:
        """The body is a recipe's text, the address of a public page, or the recipe file or export named `file`."""
        async with uploads:
            with anyio.move_on_after(UPLOAD_SECONDS) as upload:
                data = await request.body()
            if upload.cancelled_caught:
                raise HTTPException(408, "the upload took too long")
            return await anyio.to_thread.run_sync(read, data, PurePath(file).name or "that text", limiter=one_at_a_time)

    @router.get("/{name}")
    def recipe(name: str) -> Kept:
        drawing = drawings.state(folder := shelf.find(name))  # before the pictures, so that none is missed at its end
        plan = Plan.read(folder)
        files = (folder / names.picture(step) for step in range(len(plan.steps)))
        return Kept(
            plan=plan,
            pictures=[str(file.stat().st_mtime_ns) if file.exists() else None for file in files],
            oven=[str(step.oven) if step.oven else None for step in plan.steps],
            bakes=[describe_bake(plan, number) if step.oven else None for number, step in enumerate(plan.steps, 1)],
            drawing=drawing,
            can_draw=drawings.possible,
        )

    @router.delete("/{name}", status_code=204)
    def remove(name: str) -> None:
        drawings.cancel(shelf.find(name))
        shelf.remove_recipe(name)

    @router.get("/{name}/pdf", response_class=Response, responses={200: {"content": {"application/pdf": {}}}})
    async def print_out(name: str) -> Response:
        folder = shelf.find(name)
        pdf = await anyio.to_thread.run_sync(
            lambda: Task(chores.print_out, folder).result(seconds=READING_SECONDS), limiter=one_at_a_time
        )
        return Response(pdf, media_type="application/pdf")

    @router.post("/{name}/drawing", status_code=202)
    def draw(name: str, redo: Annotated[int | None, Query(ge=1)] = None) -> Kept:
        """Queue all of its steps, or only the one to `redo`."""
        drawings.add(shelf.find(name), redo)
        return recipe(name)

    @router.delete("/{name}/drawing")
    def cancel_drawing(name: str) -> Kept:
        drawings.cancel(shelf.find(name))
        return recipe(name)

    @router.patch("/{name}/steps/{number}", status_code=204)
    def edit_caption(name: str, number: int, edit: Caption) -> None:
        shelf.set_caption(name, number, edit.caption)

    @router.get("/{name}/steps/{number}.jpg", **PICTURE)
    def picture(name: str, number: int) -> Response:
        if not (0 < number < 1000 and (file := shelf.find(name) / names.picture(number - 1)).exists()):
            raise HTTPException(404, "that step has no picture yet")
        return Response(images.jpeg(images.read(file, PICTURE_SIZE), 88), media_type="image/jpeg")

    @router.post("/{name}/steps/{number}/cook")
    def cook_along(name: str, number: int, request_body: StartBakeRequest | None = None) -> Status:
        """Watch an oven step, or time one that cannot be watched. The heat is yours to turn on."""
        oven.follow(Plan.read(shelf.find(name)), number, request_body.max_time if request_body else None)
        return oven.current()

    return router
