"""The routes."""

import functools
import io
import mimetypes
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from PIL import Image
from starlette.exceptions import HTTPException

from plot2api_jax import __version__
from plot2api_jax.catalogue import Catalogue
from plot2api_jax.errors import ConfigError, Plot2ApiError
from plot2api_jax.images import MAX_BYTES, Box
from plot2api_jax.recommend.recommender import Recommender
from plot2api_jax.recommend.scripts import sample_script
from plot2api_jax.web import schema
from plot2api_jax.web.guard import Guard
from plot2api_jax.web.lanes import Lanes
from plot2api_jax.web.uploads import Uploads

STATIC = Path(__file__).parent / "static"
_TAKES_A_FILE: dict[str, Any] = {
    "openapi_extra": {
        "requestBody": {
            "required": True,
            "description": "The picture's file: PNG, JPEG, WebP, GIF, BMP, TIFF, HEIC, AVIF, SVG or PDF.",
            "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
        }
    },
    "responses": {
        403: {"model": schema.Error, "description": "The request comes from another site's page."},
        413: {"model": schema.Error, "description": "The file is too large."},
        415: {"model": schema.Error, "description": "The body is a form, not the file itself."},
        422: {"model": schema.Error, "description": "The file is no readable picture, or a parameter is wrong."},
    },
}

# Windows' registry may call scripts plain text, which browsers refuse to run; Python 3.11 does not know WebP.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("image/webp", ".webp")


class Jpeg(Response):
    media_type = "image/jpeg"


def create_app(recommenders: Mapping[str, Recommender], hosts: Collection[str] | None = ("localhost",)) -> FastAPI:
    """`recommenders` are by language, the default first. `hosts` is as for `Guard`."""
    # FastAPI's own docs pages load their scripts from a CDN.
    app = FastAPI(title="plot2api", version=__version__, docs_url=None, redoc_url=None)
    app.add_middleware(Guard, hosts=hosts)
    for kind in (Plot2ApiError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _one_line)
    uploads, lanes = Uploads(), Lanes()
    catalogues = {language: recommender.adapter.catalogue for language, recommender in recommenders.items()}

    @app.post("/api/recommend", response_model=schema.Recommendation, **_TAKES_A_FILE)
    async def recommend(request: Request, options: Annotated[schema.Options, Query()]) -> Response:
        """Names the APIs that draw a picture, and gives code that runs."""
        recommender = recommenders.get(options.language or next(iter(recommenders)))
        if recommender is None:
            raise ConfigError(f"the language must be one of {', '.join(recommenders)}")
        crop = None if options.crop is None else _box(options.crop)
        async with uploads.body(request) as file:
            work = functools.partial(_recommend, recommender, options)
            return JSONResponse(await lanes.on_picture(lanes.names, work, file, options.page, crop))

    @app.post("/api/picture", response_class=Jpeg, **_TAKES_A_FILE)
    async def picture(request: Request, options: Annotated[schema.PictureOptions, Query()]) -> Response:
        """Gives a picture back as it is read, upright and opaque, in a format that every browser shows."""
        async with uploads.body(request) as file:
            return Jpeg(await lanes.on_picture(lanes.names, _jpeg, file, options.page, None))

    @app.get("/api/settings")
    async def settings() -> schema.Settings:
        """Lists the languages, with a preview and an example for each API."""
        languages = [_language(language, catalogue) for language, catalogue in catalogues.items()]
        return schema.Settings(languages=languages, max_bytes=MAX_BYTES)

    @app.get("/api/preview", include_in_schema=False)
    async def preview(language: str, label: str) -> Response:
        catalogue = catalogues.get(language)
        entry = catalogue.entries.get(label) if catalogue else None
        if entry is None or entry.preview is None:
            raise HTTPException(404, "there is no such preview")
        return FileResponse(entry.preview)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(STATIC / "index.html")

    @app.get("/docs", include_in_schema=False)
    async def docs() -> Response:
        return FileResponse(STATIC / "docs.html")

    app.mount("/static", StaticFiles(directory=STATIC))
    return app


def _recommend(recommender: Recommender, options: schema.Options, picture: Image.Image) -> dict[str, Any]:
    result = recommender.recommend(picture, **options.model_dump(include={"top", "panels", "occlude"}))
    return result.to_dict(heat=options.heat or options.occlude)


def _box(text: str) -> Box:
    try:
        left, top, right, bottom = map(float, text.split(","))
    except ValueError:
        raise ConfigError("the crop must be four numbers: LEFT,TOP,RIGHT,BOTTOM") from None
    return left, top, right, bottom


def _jpeg(image: Image.Image) -> bytes:
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=92, subsampling=0)
    return encoded.getvalue()


def _language(language: str, catalogue: Catalogue | None) -> schema.Language:
    entries = {
        label: schema.Entry(
            preview=f"api/preview?language={quote(language)}&label={quote(label)}" if entry.preview else None,
            example=sample_script(catalogue, [label]),
        )
        for label, entry in (catalogue.entries if catalogue else {}).items()
        if catalogue
    }
    return schema.Language(id=language, library=catalogue.name if catalogue else None, entries=entries)


async def _one_line(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return JSONResponse({"error": f"{first['loc'][-1]}: {first['msg']}"}, 422)
    return JSONResponse({"error": str(error)}, 422)
