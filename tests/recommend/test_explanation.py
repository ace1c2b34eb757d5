import dataclasses

import numpy as np
from PIL import Image

from plot2api_jax import Recommender
from plot2api_jax.models.classifier import Classifier
from plot2api_jax.recommend.explanation import draw_explanation
from plot2api_jax.recommend.heat import heat, occlusion
from plot2api_jax.recommend.result import Api, Recommendation
from plot2api_jax.recommend.scorer import Scores


def tinted(image):
    pixels = np.asarray(image).astype(int)
    return pixels[..., 0] - pixels[..., 2] > 60


def test_heat_runs_from_0_to_1_and_ignores_a_constant():
    evidence = np.random.default_rng(0).normal(size=(5, 5))
    assert (heat(evidence).min(), heat(evidence).max(), heat(evidence).argmax()) == (0, 1, evidence.argmax())
    np.testing.assert_allclose(heat(evidence - 7), heat(evidence), atol=1e-12)
    assert not heat(np.ones((3, 3))).any()


def test_occlusion_finds_the_mark_that_a_score_rests_on():
    pixels = np.full((60, 60, 3), 255, np.uint8)
    pixels[12:18, 42:48] = 0
    found = heat(occlusion(lambda batch: Scores(-batch.mean((1, 2)), None), pixels)[..., 0])
    assert np.argwhere(found).tolist() == [[1, 4]]


def test_the_tint_lies_where_the_heat_is_within_the_region():
    picture, grid = Image.new("RGB", (480, 240), "silver"), np.zeros((4, 4))
    grid[0, 3] = 1
    apis = (Api("bar", 0.9, True, heat=grid), Api("pie", 0.1, False, heat=1 - grid))
    sheet = draw_explanation(picture, Recommendation(None, apis, ("bar",), None, None, (0.5, 0.5, 1, 1), ()))
    flat = (np.asarray(sheet) == 192).all(-1)
    corner = np.array([np.argmax(flat.sum(1) > 200), np.argmax(flat.sum(0) > 100)])
    np.testing.assert_allclose(np.argwhere(tinted(sheet)).mean(0) - corner, (135, 450), atol=4)


def test_a_head_without_evidence_is_explained_by_occlusion(recommender, altered, examples):
    spec, rng = dataclasses.replace(recommender.adapter.spec, head="cls"), np.random.default_rng(0)
    model = Classifier(spec, recommender.adapter.outputs)
    weights = {path: rng.normal(0, 0.2, x.shape) for path, x in model.shapes().items() if model.is_exported(path)}
    own = Recommender(adapter=altered(spec=spec, weights=weights, thresholds=[1] * 27 + [0]))
    assert own.recommend(examples / "sketch.png").apis[0].heat is None
    assert tinted(own.explain(examples / "sketch.png")).any()
