"""The API for looks: upload a photo, or take one with the oven's camera, and slide through its doneness."""

import secrets
from collections import OrderedDict
from typing import Annotated

import anyio
from fastapi import APIRouter, HTTPException, Query, Request, Response
from pydantic import BaseModel, Field

from cooksight import images
from cooksight.images import Array
from cooksight.station.oven import Oven

SIZE = 640
"""Pixels a side: a phone shows no more."""
KEPT, UPLOAD_SECONDS = 8, 60
PHOTO_BODY = {
    "requestBody": {"required": True, "content": {"image/*": {"schema": {"type": "string", "format": "binary"}}}}
}


class Look(BaseModel):
    state: str
    doneness: float
    picture: str = Field(description="A data URL.")


class Preview(BaseModel):
    id: str
    looks: list[Look]
    suggestion: str | None = Field(description="The dish that it is sure to be, where none was given.")
    warning: str | None


def routes(oven: Oven) -> APIRouter:
    router = APIRouter(prefix="/api/previews")
    photos: OrderedDict[str, Array] = OrderedDict()
    uploads = anyio.Semaphore(2)  # the rest wait in their senders' memory, not ours
    one_at_a_time = anyio.CapacityLimiter(1)  # leaves the other cores to the cook

    async def previewed(photo: Array, dish: str | None, anyway: bool) -> Preview:
        known, name = oven.model.dish(dish), secrets.token_hex(8)
        photos[name] = photo
        if len(photos) > KEPT:
            photos.popitem(last=False)

        def draw() -> Preview:
            pictures = oven.model.screened_looks(photo, known, known.states.values(), anyway)
            drawn = zip(known.states.items(), pictures, strict=True)
            looks = [Look(state=state, doneness=level, picture=images.data_url(look)) for (state, level), look in drawn]
            suggestion = None if dish else oven.model.recognise(photo)
            return Preview(id=name, looks=looks, suggestion=suggestion, warning=known.warning)

        return await anyio.to_thread.run_sync(draw, limiter=one_at_a_time)

    @router.post("", openapi_extra=PHOTO_BODY)
    async def preview_a_photo(request: Request, dish: str | None = None, anyway: bool = False) -> Preview:
        """The body is the photo of the raw food. One without food is refused, with `no_food` set, unless `anyway`."""
        with anyio.move_on_after(UPLOAD_SECONDS):
            async with uploads:
                data = await request.body()
                photo = await anyio.to_thread.run_sync(images.decode, data, "the photo", SIZE, limiter=one_at_a_time)
            return await previewed(photo, dish, anyway)
        raise HTTPException(408, "the upload took too long")

    @router.post("/camera")
    async def preview_the_oven(dish: str | None = None, anyway: bool = False) -> Preview:
        return await previewed(await anyio.to_thread.run_sync(oven.snapshot), dish, anyway)

    @router.get("/{name}", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}})
    async def one_look(name: str, doneness: Annotated[float, Query(ge=0, le=1)], dish: str | None = None) -> Response:
        if name not in photos:
            raise HTTPException(404, "that photo is no longer kept: send it again")
        looks = oven.model.looks(photos[name], oven.model.dish(dish), [doneness])
        picture = await anyio.to_thread.run_sync(lambda: images.jpeg(next(looks), 88), limiter=one_at_a_time)
        return Response(picture, media_type="image/jpeg")

    return router
