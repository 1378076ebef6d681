"""The API for the running cook and for past ones. No request names a camera, a switch or a file."""

from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import BaseModel, Field

from cooksight import images
from cooksight.documents import Part
from cooksight.errors import CooksightError
from cooksight.oven.events import CAUSES
from cooksight.oven.footage import FRAME_SIZE
from cooksight.oven.models import Model
from cooksight.oven.recorder import Order
from cooksight.oven.recordings import Recording
from cooksight.station.oven import BusyError, Oven
from cooksight.station.status import Status
from cooksight.station.targets import create_repeat_target, render_target

PICTURE: dict[str, Any] = {"response_class": Response, "responses": {200: {"content": {"image/jpeg": {}}}}}


class DishInfo(BaseModel):
    name: str
    states: dict[str, float]
    warning: str | None


class Kitchen(BaseModel):
    camera: bool
    switch: bool
    dishes: list[DishInfo]


class Start(Part):
    dish: str | None = None
    until: float | str = Field("standard", description="A state, or a doneness from 0 to 1.")
    max_time: str | None = Field(None, description="With units, like `25m`. Needed without a dish.")


class RepeatTarget(BaseModel):
    doneness: float | None = Field(description="Null if the target is a photo.")
    state: str | None = Field(description="The state of the dish that has this doneness.")


class PastCook(BaseModel):
    name: str
    dish: str | None
    started: float = Field(description="Unix time.")
    outcome: str
    frames: int
    seconds: float
    states: dict[str, int]
    target: RepeatTarget | None = Field(description="What `again` aims at, or null if the cook cannot be repeated.")


def routes(oven: Oven) -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.get("/oven")
    async def what_the_oven_has() -> Kitchen:
        dishes = [DishInfo(name=d.name, states=dict(d.states), warning=d.warning) for d in oven.model.dishes]
        return Kitchen(camera=bool(oven.config.camera), switch=bool(oven.config.switch), dishes=dishes)

    @router.get("/cook")
    async def status() -> Status:
        return oven.current()

    @router.post("/cook")
    def start(wish: Start) -> Status:
        """Start watching. The heat is yours to turn on."""
        oven.start(wish.dish, wish.until, wish.max_time)
        return oven.status

    @router.delete("/cook", status_code=204)
    def cancel() -> None:
        """End the cook and its heat."""
        oven.cancel()

    @router.post("/cook/acknowledge", status_code=204)
    def acknowledge() -> None:
        """Silence the alarm."""
        oven.acknowledge()

    @router.get("/cook/{which}.jpg", **PICTURE)
    async def picture(which: Literal["live", "target"]) -> Response:
        if not (jpeg := oven.publisher.pictures.get(which)):
            raise HTTPException(404, "there is no such picture yet")
        return Response(jpeg, media_type="image/jpeg")

    @router.get("/cooks")
    def past_cooks(skip: Annotated[int, Query(ge=0, le=10**6)] = 0) -> list[PastCook]:
        """Newest first, twenty at a time."""
        found = []
        ended = (
            (f, order, order.cause)
            for f, order in oven.history.orders()
            if order.cause and (f / Recording.FILE).exists()
        )
        for folder, order, cause in islice(ended, skip, skip + 20):
            with suppress(CooksightError):
                recording = Recording.open(folder)
                found.append(
                    PastCook(
                        name=folder.name,
                        dish=recording.dish,
                        started=order.started,
                        outcome=CAUSES[cause][1] if order.watched else "Recorded",
                        frames=len(recording.frames),
                        seconds=recording.frames[-1].time,
                        states=recording.states,
                        target=_describe_repeat_target(oven.model, folder, order),
                    )
                )
        return found

    @router.get("/cooks/{name}/frames/{index}", **PICTURE)
    def past_frame(name: str, index: int) -> Response:
        frames = Recording.open(folder := oven.history.find(name)).frames
        if not 0 <= index < len(frames):
            raise HTTPException(404, "that cook has no such frame")
        return Response(images.jpeg(images.read(folder / frames[index].file, FRAME_SIZE)), media_type="image/jpeg")

    @router.get("/cooks/{name}/target.jpg", **PICTURE)
    def get_repeat_target_image(name: str) -> Response:
        """The look that `again` aims at, drawn on that cook's raw food."""
        directory = oven.history.find(name)
        target = create_repeat_target(oven.model, directory, Order.read(directory))
        return Response(images.jpeg(render_target(oven.model, directory, target)), media_type="image/jpeg")

    @router.patch("/cooks/{name}/states")
    def mark(name: str, marks: dict[str, int | None]) -> dict[str, int]:
        """For each state, the frame that reaches it. Null takes a mark away."""
        if name == oven.status.cook and oven.status.phase == "cooking":
            raise BusyError("that cook is still running")
        recording = Recording.open(folder := oven.history.find(name)).marked(marks)
        recording.write(folder)
        return recording.states

    @router.post("/cooks/{name}/again")
    def cook_like_this_again(name: str) -> Status:
        oven.again(name)
        return oven.status

    return router


def _describe_repeat_target(model: Model, directory: Path, order: Order) -> RepeatTarget | None:
    try:
        target = create_repeat_target(model, directory, order)
    except CooksightError:
        return None
    doneness = target.until if isinstance(target.until, float) else None
    state = next((name for name, level in target.dish.states.items() if level == doneness), None)
    return RepeatTarget(doneness=doneness, state=state)
