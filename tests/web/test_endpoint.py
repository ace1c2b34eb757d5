import io
import re
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pillow_heif
import pytest
from fastapi.testclient import TestClient
from PIL import Image
from pydantic import TypeAdapter

from plot2api_jax.errors import ImageError
from plot2api_jax.images import workers
from plot2api_jax.recommend.result import Recommendation
from plot2api_jax.web import schema
from plot2api_jax.web.app import STATIC


@pytest.fixture(scope="module")
def client(app):
    with TestClient(app(), base_url="http://localhost:8000") as client:
        yield client


def noise(seed, kind="PNG", side=48):
    file = io.BytesIO()
    Image.fromarray(np.random.default_rng(seed).integers(0, 256, (side, side, 3), np.uint8)).save(file, kind)
    return file.getvalue()


@pytest.mark.parametrize(
    ("query", "options"),
    [
        ("", {}),
        ("top=2&panels=false", {"top": 2, "panels": False}),
        ("code=false", {"code": False}),
        ("library=ggplot2&top=3", {"library": "ggplot2", "top": 3}),
        ("with=pie&without=bar&without=plot", {"with_": ["pie"], "without": ["bar", "plot"]}),
        ("crop=0,0,0.5,1", {"crop": (0, 0, 0.5, 1)}),
        ("crop=10,10,200,150", {"crop": (10, 10, 200, 150)}),
    ],
)
def test_the_answer_is_the_library_s(client, recommender, two_panels, query, options):
    response = client.post(f"/api/recommend?{query}", content=two_panels)
    assert response.json() == recommender.recommend(two_panels, **options).to_dict()


def test_the_answer_has_just_the_documented_fields_and_heat_for_each_panel(client, recommender, two_panels):
    answer = TypeAdapter(Recommendation).validate_json(client.post("/api/recommend?heat=true", content=two_panels).text)
    expected = recommender.recommend(two_panels)
    assert len(answer.panels) == 2
    for found, wanted in zip((answer, *answer.panels), (expected, *expected.panels), strict=True):
        np.testing.assert_allclose([api.heat for api in found.apis], [api.heat for api in wanted.apis], atol=0.0051)


def test_openapi_describes_the_body_the_options_and_the_answer(client):
    operation = client.get("/openapi.json").json()["paths"]["/api/recommend"]["post"]
    assert list(operation["requestBody"]["content"]) == ["application/octet-stream"]
    assert {option["name"] for option in operation["parameters"]} == {
        name.rstrip("_") for name in schema.Options.model_fields
    }
    assert all(option["description"] for option in operation["parameters"])
    assert operation["responses"]["200"]["content"]["application/json"]["schema"]["$ref"].endswith("/Recommendation")


@pytest.mark.parametrize(
    ("query", "body", "cause"),
    [
        ("", b"", "empty"),
        ("", b"import os", "not a picture"),
        ("", noise(0)[:200], "cut off"),
        ("language=cobol", noise(0), "one of python, custom"),
        ("library=excel", noise(0), "library must be one of"),
        ("with=barr", noise(0), "did you mean bar"),
        ("", b'<?xml version="1.0" encoding="ANSI"?><svg/>', "encoding"),
        ("top=0", noise(0), "top: "),
        ("tpo=3", noise(0), "tpo: "),
        ("page=2", noise(0), "no page 2"),
        ("crop=1,2,3", noise(0), "four numbers"),
        ("crop=0,0,nan,1", noise(0), "crop"),
        ("crop=0,0,99,99", noise(0), "crop"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line(client, query, body, cause):
    response = client.post(f"/api/recommend?{query}", content=body)
    assert response.status_code == 422
    assert cause in schema.Error(**response.json()).error


def test_a_form_is_told_how_to_send_the_file(client):
    response = client.post("/api/recommend", files={"image": noise(0)})
    assert response.status_code == 415
    assert "--data-binary" in response.json()["error"]


@pytest.mark.parametrize("kind", ["HEIF", "TIFF", "PDF"])
def test_what_browsers_cannot_show_comes_back_as_jpeg(client, kind):
    picture, file = Image.new("RGB", (120, 60), "white"), io.BytesIO()
    picture.paste("red", (0, 0, 60, 60))
    pillow_heif.register_heif_opener()
    picture.save(file, kind)
    shown = Image.open(io.BytesIO(client.post("/api/picture", content=file.getvalue()).content))
    assert shown.format == "JPEG"
    assert shown.width / shown.height == pytest.approx(2, abs=0.01)
    np.testing.assert_allclose(np.asarray(shown.resize((8, 1)))[0, [1, 6]], [[255, 0, 0], [255] * 3], atol=12)


def test_a_photo_is_turned_upright_once(client):
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    Image.new("RGB", (80, 40)).save(file, "JPEG", exif=exif)
    shown = Image.open(io.BytesIO(client.post("/api/picture", content=file.getvalue()).content))
    assert (shown.size, dict(shown.getexif())) == ((40, 80), {})


def test_an_upload_reaches_no_temporary_file_and_no_cache(client, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    for path in ("/api/recommend", "/api/picture"):
        response = client.post(path, content=noise(0, "BMP", side=1000))
        assert (response.status_code, response.headers["cache-control"]) == (200, "no-store")


def test_sixteen_clients_each_get_their_own_answer(client, recommender):
    files = [noise(seed) for seed in range(16)]
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(lambda file: client.post("/api/recommend", content=file).json(), files))
    assert answers == [recommender.recommend(file).to_dict() for file in files]
    assert len({answer["apis"][0]["score"] for answer in answers}) == 16


def test_files_that_take_long_hold_up_no_other_request(client, monkeypatch):
    entered, release = threading.Semaphore(0), threading.Event()

    def endless(*job):
        entered.release()
        release.wait()
        raise ImageError("too slow")

    monkeypatch.setattr(workers, "ask", endless)
    with ThreadPoolExecutor(8) as pool:
        slow = [pool.submit(client.post, "/api/recommend", content=b"<svg/>") for _ in range(8)]
        try:
            assert all(entered.acquire(timeout=60) for _ in slow)
            assert client.get("/").status_code == client.post("/api/recommend", content=noise(0)).status_code == 200
        finally:
            release.set()
    assert {future.result().status_code for future in slow} == {422}


def test_settings_lead_to_each_preview(client, recommender):
    python, custom = client.get("/api/settings").json()["languages"]
    assert custom == {"id": "custom", "library": None, "entries": {}}
    for label, entry in recommender.adapter.catalogue.entries.items():
        if entry.preview is None:
            continue
        response = client.get("/" + python["entries"][label]["preview"])
        assert (response.headers["content-type"], response.content) == ("image/webp", entry.preview.read_bytes())


@pytest.mark.parametrize(
    "path",
    ["/api/preview?language=custom&label=bar", "/api/preview?language=python&label=../bar", "/static/%2e%2e/app.py"],
)
def test_no_other_file_is_served(client, path):
    assert client.get(path).status_code == 404


def test_the_pages_name_no_outside_host():
    texts = [path.read_text(encoding="utf-8") for kind in ("html", "css", "js") for path in STATIC.glob(f"*.{kind}")]
    assert texts
    assert not re.findall(r"https?://\S+", "".join(texts))
