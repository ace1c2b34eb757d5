from plot2api_jax.data.entries import load_entry
from plot2api_jax.images import Preprocessing


def test_a_generated_source_is_drawn_once_and_found_again(tmp_path):
    entry = {"generate": {"language": "python", "style": "sketch", "count": 3, "seed": 1}}
    name, first = load_entry(entry, "train", Preprocessing(32), tmp_path)
    drawn = {path: path.stat().st_mtime_ns for path in tmp_path.rglob(first[0].name.rpartition("/")[2])}
    _, again = load_entry(entry, "train", Preprocessing(32), tmp_path)
    assert name == "generated/python-sketch-1" and len(first) == 3 and all(picture.labels for picture in first)
    assert [picture.digest for picture in again] == [picture.digest for picture in first]
    assert [path.stat().st_mtime_ns for path in drawn] == list(drawn.values()) != []
