import os

from plot2api_jax.images import walk


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def found(folder):
    return [path.relative_to(folder).as_posix() for path in walk(folder).pictures]


def test_pictures_come_in_name_order_and_the_rest_is_counted(tmp_path):
    make(tmp_path, "b.PNG", "a/z.svgz", "a/b/c.pdf", "1.docx", "a/2.docx", "chart.emf", ".hidden.png", "Thumbs.db")
    os.mkfifo(tmp_path / "pipe.png")
    (tmp_path / "gone.png").symlink_to("nowhere")
    (tmp_path / "self").symlink_to("self")
    assert found(tmp_path) == ["a/b/c.pdf", "a/z.svgz", "b.PNG"]
    assert walk(tmp_path).note == "skipped 6 files (.docx: 2, broken link: 2, .emf: 1, pipe or device: 1)"
    assert walk(tmp_path / "a" / "b").note is None


def test_cross_linked_folders_list_each_picture_once_under_its_own_name(tmp_path):
    make(tmp_path, *(f"{name}/plot.png" for name in "abcdefg"))
    for name in "abcdefg":
        for other in "abcdefg":
            (tmp_path / name / f"to-{other}").symlink_to(tmp_path / other)
    (tmp_path / "0.png").symlink_to("g/plot.png")
    assert found(tmp_path) == [f"{name}/plot.png" for name in "abcdefg"]


def test_a_link_leads_out_of_the_folder_but_not_up(tmp_path):
    make(tmp_path, "bar/1.png", "pie/2.png", "store/3.png")
    (tmp_path / "bar" / "up").symlink_to("..")
    (tmp_path / "bar" / "more").symlink_to("../store")
    assert found(tmp_path / "bar") == ["1.png", "more/3.png"]
