import pytest

from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.non_plots import documents, doodles, draw
from plot2api_jax.sources.non_plots.picture import KINDS


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
@pytest.mark.parametrize("size", [(640, 300), (452, 640)])
def test_each_kind_fills_the_frame(kind, size):
    image = kind(Dice(*size), size)
    assert image.mode == "RGB"
    assert image.size == size or kind in (doodles.doodle, doodles.bare_axes)  # stretching would spoil their circles
    assert kind is documents.blank or len(image.convert("L").getcolors()) > 2


def test_pictures_have_no_labels_and_repeat():
    drawings = [draw(0, index) for index in range(6)]
    assert all(labels == () and image.mode == "RGB" and max(image.size) == 384 for image, labels, _ in drawings)
    assert draw(0, 2) == drawings[2]
    assert len({image.tobytes() for image, *_ in drawings}) == 6
