"""The page, the API and the gate before them."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp

from cooksight.errors import CooksightError, NoFoodError
from cooksight.station.oven import BusyError, Oven
from cooksight.web import cooks, previews, recipes
from cooksight.web.drawings import Drawings
from cooksight.web.gate import COOKIE, Gate


def make_app(oven: Oven, drawings: Drawings, token: str | None) -> ASGIApp:
    # FastAPI's own pages for the description would load scripts from elsewhere.
    app = FastAPI(title="cooksight", version=version("cooksight"), docs_url=None, redoc_url=None)
    app.include_router(previews.routes(oven))
    app.include_router(cooks.routes(oven))
    app.include_router(recipes.routes(oven, drawings))

    @app.post("/api/session", status_code=204)
    async def remember_the_token(response: Response) -> None:
        """Trades `Authorization: Bearer TOKEN` for a cookie."""
        if token:
            response.set_cookie(COOKIE, token, max_age=400 * 86_400, httponly=True, samesite="strict")

    @app.exception_handler(CooksightError)
    async def refuse(_: Request, error: CooksightError) -> Response:
        return JSONResponse({"detail": str(error)}, 409 if isinstance(error, BusyError) else 400)

    @app.exception_handler(NoFoodError)
    async def refuse_the_photo(_: Request, error: NoFoodError) -> Response:
        return JSONResponse({"detail": str(error), "no_food": True}, 400)

    @app.exception_handler(RequestValidationError)
    async def refuse_the_form(_: Request, error: RequestValidationError) -> Response:
        fault = error.errors()[0]
        return JSONResponse({"detail": f"{fault['loc'][-1]!a}: {fault['msg']}"}, 422)

    @app.exception_handler(OSError)
    async def report_the_disk(_: Request, error: OSError) -> Response:
        return JSONResponse({"detail": f"cannot write to the disk: {error.strerror}"}, 507)

    @app.exception_handler(ClientDisconnect)
    async def let_go(*_: object) -> Response:
        return Response(status_code=400)

    app.mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True))
    return Gate(app, token)
