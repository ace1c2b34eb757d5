"""What FastAPI cannot see for itself: the bodies, this server's own values, and real examples."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from plot2api_jax import writers
from plot2api_jax.web import schema
from plot2api_jax.web.service import Service

_REFUSALS = {
    403: "The request comes from another site's page.",
    408: "The upload stalled.",
    413: "The body is too large.",
    415: "The body is a form, not the file itself.",
    422: "The body cannot be read, or a parameter is wrong.",
}
_MODELS = "#/components/schemas/{model}"


def _takes(description: str, media: str, body: dict[str, Any]) -> dict[str, Any]:
    request = {"required": True, "description": description, "content": {media: {"schema": body}}}
    responses = {status: {"model": schema.Error, "description": text} for status, text in _REFUSALS.items()}
    return {"openapi_extra": {"requestBody": request}, "responses": responses}


TAKES_A_FILE = _takes(
    "The picture's file: PNG, JPEG, WebP, GIF, BMP, TIFF, HEIC, AVIF, SVG or PDF.",
    "application/octet-stream",
    {"type": "string", "format": "binary"},
)
TAKES_A_FIGURE = _takes("A ChartRequest.", "application/json", {"$ref": _MODELS.format(model="ChartRequest")})
_BARS = {"mark": "bar", "data": {"place": ["Tea", "Coffee"], "value": [3, 5]}, "origin": "given"}
_SAMPLE_CHART = {"figure": {"panels": [{"series": [_BARS], "x": {"scale": "category"}}]}, "library": "plotly"}


def describe(app: FastAPI, service: Service, sample_answer: dict[str, Any]) -> dict[str, Any]:
    """`sample_answer` is this server's own, to the query top=2."""
    document = get_openapi(title=app.title, version=app.version, routes=app.routes)
    models = document["components"]["schemas"]
    request = schema.ChartRequest.model_json_schema(ref_template=_MODELS)
    for name, model in {**request.pop("$defs"), "ChartRequest": request}.items():
        models.setdefault(name, model)
    values = {"language": list(service.catalogues), "library": list(writers.LIBRARIES)}
    models["ChartRequest"]["properties"]["library"]["enum"] = values["library"]
    labels = [label for language in service.settings.languages for label in language.entries]
    samples = {"language": values["language"][0], "top": 2, "label": labels[0] if labels else "bar"}
    for methods in document["paths"].values():
        for parameter in (one for operation in methods.values() for one in operation.get("parameters", [])):
            name = parameter["name"]
            if name in values:
                parameter["schema"] = {"type": "string", "enum": values[name]}
            if name in samples:
                parameter["example"] = samples[name]
    paths = document["paths"]
    paths["/api/recommend"]["post"]["responses"]["200"]["content"]["application/json"]["example"] = sample_answer
    paths["/api/chart"]["post"]["requestBody"]["content"]["application/json"]["example"] = _SAMPLE_CHART
    return document
