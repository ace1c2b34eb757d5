"""The routes."""

import functools
import io
import mimetypes
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from PIL import Image
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from plot2api_jax import __version__
from plot2api_jax.errors import ConfigError, Plot2ApiError
from plot2api_jax.images import Box, page_count, read_image
from plot2api_jax.recommend.recommender import Recommender
from plot2api_jax.recommend.result import Recommendation
from plot2api_jax.web import chart, schema
from plot2api_jax.web.guard import Guard
from plot2api_jax.web.lanes import Lanes
from plot2api_jax.web.openapi import TAKES_A_FIGURE, TAKES_A_FILE, describe
from plot2api_jax.web.service import Service
from plot2api_jax.web.uploads import Uploads

STATIC = Path(__file__).parent / "static"
SAMPLE = STATIC / "examples" / "bars.webp"
PAGES_SEARCHED = 30

# Windows' registry may call scripts plain text, which browsers refuse to run.
mimetypes.add_type("text/javascript", ".js")


class Jpeg(Response):
    media_type = "image/jpeg"


def create_app(recommenders: Mapping[str, Recommender], hosts: Collection[str] | None = ("localhost",)) -> FastAPI:
    """`recommenders` are by language, the default first. `hosts` is as for `Guard`."""
    # FastAPI's own docs pages load their scripts from a CDN.
    app = FastAPI(title="plot2api", version=__version__, openapi_url=None)
    app.add_middleware(Guard, hosts=hosts)
    for kind in (Plot2ApiError, HTTPException, RequestValidationError, ValidationError):
        app.add_exception_handler(kind, _one_line)
    service = Service(recommenders)
    _add_work(app, service)
    _add_look_ups(app, service)
    app.mount("/static", StaticFiles(directory=STATIC))
    return app


def _add_work(app: FastAPI, service: Service) -> None:
    uploads, lanes = Uploads(), Lanes()

    @app.post("/api/recommend", response_model=Recommendation, **TAKES_A_FILE)
    async def recommend(request: Request, options: Annotated[schema.Options, Query()]) -> Response:
        """Names the APIs that draw a picture, and gives its description and a script that draws it."""
        language, crop = service.language(options.language, options.library), _box(options.crop)
        lane = lanes.reading if options.code or options.occlude else lanes.names
        async with uploads.body(request) as file:
            work = functools.partial(service.recommend, language, options, file)
            return await lanes.on_picture(lane, lambda image: JSONResponse(work(image)), file, options.page, crop)

    @app.post("/api/chart", response_model=schema.Chart, **TAKES_A_FIGURE)
    async def draw(request: Request) -> Response:
        """Draws a description, after any edits, and gives its script and its table."""

        def work(body: bytes) -> Response:
            answer = chart.chart(schema.ChartRequest.model_validate_json(body), service.catalogues)
            return Response(answer.model_dump_json(), media_type="application/json")

        async with uploads.body(request, chart.MAX_BODY) as body:
            return await lanes.charts.run(work, body)

    @app.post("/api/picture", response_class=Jpeg, **TAKES_A_FILE)
    async def picture(request: Request, options: Annotated[schema.PictureOptions, Query()]) -> Response:
        """Gives a picture back as it is read, upright and opaque, in a format that every browser shows."""
        crop = _box(options.crop)
        async with uploads.body(request) as file:
            return Jpeg(await lanes.on_picture(lanes.names, _jpeg, file, options.page, crop))

    @app.post("/api/pages", **TAKES_A_FILE)
    async def pages(request: Request) -> schema.Pages:
        """Counts the pages of a PDF or TIFF, and finds the first that holds a plot."""
        async with uploads.body(request) as file:
            count = await lanes.waiting.run(page_count, file)
            for page in range(1, min(count, PAGES_SEARCHED) + 1) if count > 1 else ():
                if await request.is_disconnected():
                    break
                if await lanes.on_picture(lanes.names, service.holds_plot, file, page, None):
                    return schema.Pages(pages=count, first_plot=page)
        return schema.Pages(pages=count, first_plot=None)


def _add_look_ups(app: FastAPI, service: Service) -> None:
    @app.get("/api/settings")
    async def settings() -> schema.Settings:
        """Lists the languages and libraries, with a preview and an example for each API."""
        return service.settings

    @app.get("/api/example", responses={422: TAKES_A_FILE["responses"][422]})
    def example(
        label: Annotated[str, Query(description="An API, by its label in /api/settings.")],
        language: Annotated[str | None, Query(description="That of the label.")] = None,
        library: Annotated[str | None, Query(description="That of the script.")] = None,
    ) -> schema.Example:
        """Gives a script that draws one API, with sample data."""
        return schema.Example(code=service.example(service.language(language, library), label, library))

    @app.get("/api/preview", include_in_schema=False)
    async def preview(language: str, label: str) -> Response:
        catalogue = service.catalogues.get(language)
        entry = catalogue.entries.get(label) if catalogue else None
        if entry is None or entry.preview is None:
            raise HTTPException(404, "there is no such preview")
        return FileResponse(entry.preview)

    @app.get("/api/ping", include_in_schema=False)
    async def ping() -> Response:
        return Response(status_code=204)

    @app.get("/openapi.json", include_in_schema=False)
    @functools.cache
    def openapi() -> dict[str, Any]:
        file = SAMPLE.read_bytes()
        return describe(
            app, service, service.recommend(service.language(None), schema.Options(top=2), file, read_image(file))
        )

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(STATIC / "index.html")

    @app.get("/docs", include_in_schema=False)
    async def docs() -> Response:
        return FileResponse(STATIC / "docs.html")


def _box(text: str | None) -> Box | None:
    if text is None:
        return None
    try:
        left, top, right, bottom = map(float, text.split(","))
    except ValueError:
        raise ConfigError("the crop must be four numbers: LEFT,TOP,RIGHT,BOTTOM") from None
    return left, top, right, bottom


def _jpeg(image: Image.Image) -> bytes:
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=92, subsampling=0)
    return encoded.getvalue()


async def _one_line(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError | ValidationError):
        first = error.errors()[0]
        place = ".".join(str(step) for step in first["loc"] if step != "query")
        return JSONResponse({"error": f"{place or 'the body'}: {first['msg']}"}, 422)
    return JSONResponse({"error": str(error)}, 422)
