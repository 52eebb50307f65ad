import csv
import shutil

import cv2
import numpy as np
import pytest

from tests.device.pupil_drawing import draw_eye

CENTRE = (90.3, 101.6)
EYE = draw_eye(CENTRE, 36)
SHUT = draw_eye(CENTRE, 36, lid=192)


def save(path, picture):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(cv2.imencode(path.suffix, picture)[1])


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as table:
        return list(csv.DictReader(table))


def centre_of(row):
    return float(row["x_px"]), float(row["y_px"])


def test_stills_give_the_same_centre_however_they_were_saved(kiosk, tmp_path):
    folder, out = tmp_path / "ojos de niño 眼", tmp_path / "結果.csv"
    pictures = {
        "grey.png": EYE,
        "UPPER.JPG": EYE,
        "colour.bmp": cv2.merge([EYE] * 3),
        "alpha.png": cv2.merge([EYE, EYE, EYE, np.full_like(EYE, 255)]),
        "sixteen bits.png": EYE.astype(np.uint16) * 257,
        "twelve bits.tif": EYE.astype(np.uint16) * 16,
        "floats.tiff": EYE.astype(np.float32) / 255,
        "आँख, 100%d.webp": EYE,
    }
    for name, picture in {**pictures, "shut.png": SHUT}.items():
        save(folder / name, picture)
    for name in ("labels.csv", "._grey.png", "broken.png"):
        (folder / name).write_text("not a picture")

    result = kiosk("pupils", folder, "--csv", out)

    rows = {row["frame"]: row for row in rows_of(out)}
    assert result.returncode == 0
    assert list(rows) == sorted([*pictures, "shut.png", "broken.png"])
    assert list(rows["grey.png"]) == ["frame", "x_px", "y_px", "diameter_px", "confidence", "detect_ms"]
    for name in pictures:
        assert centre_of(rows[name]) == pytest.approx(CENTRE, abs=0.3)
        assert float(rows[name]["diameter_px"]) == pytest.approx(36, abs=1)
    assert rows["shut.png"]["x_px"] == rows["broken.png"]["x_px"] == ""
    assert "broken.png" in result.stderr and len(result.stderr.splitlines()) == 1


@pytest.mark.parametrize(
    ("clip", "frames"),
    [
        ("core192.avi", 3884),
        ("core400.avi", 200),
        ("cut-short.avi", 392),
        ("low-contrast.mp4", 1044),
        ("three-blinks.mp4", 284),
    ],
)
def test_a_real_clip_gives_a_row_a_frame_and_says_if_it_is_cut_short(
    kiosk, shared_data, tmp_path, clip, frames
):
    copy = shutil.copy(shared_data / "eye-videos" / clip, tmp_path / f"œil %03d {clip.upper()}")
    result = kiosk("pupils", copy, "--csv", tmp_path / "out.csv")
    rows = rows_of(tmp_path / "out.csv")
    assert result.returncode == 0
    assert [int(row["frame"]) for row in rows] == list(range(frames))
    assert np.mean([bool(row["x_px"]) for row in rows]) > 0.75
    assert all(bool(row["x_px"]) == (float(row["confidence"]) >= 0.5) for row in rows)
    assert ("392 of its 1576" in result.stderr.replace(",", "")) if frames == 392 else not result.stderr


@pytest.mark.parametrize(
    ("source", "out", "words"),
    [
        ("missing.mp4", "out.csv", "missing.mp4"),
        ("empty", "out.csv", "holds no pictures"),
        ("notes.txt", "out.csv", "is not a video"),
        ("nothing.avi", "out.csv", "is not a video"),
        ("broken", "out.csv", "No picture could be read"),
        ("eyes", "notes.txt/out.csv", "notes.txt"),
        ("eyes", "empty", "empty"),
        ("eyes", "eyes/eye.png", "would overwrite"),
        ("notes.txt", "notes.txt", "would overwrite"),
    ],
)
def test_bad_input_gets_one_sentence_and_changes_no_file(kiosk, tmp_path, source, out, words):
    save(tmp_path / "eyes" / "eye.png", EYE)
    for folder in ("empty", "broken"):
        (tmp_path / folder).mkdir()
    for name in ("notes.txt", "broken/eye.jpg", "out.csv"):
        (tmp_path / name).write_text("Earlier work\n" * 200)
    (tmp_path / "nothing.avi").touch()
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}

    result = kiosk("pupils", source, "--csv", out, cwd=tmp_path)

    assert result.returncode != 0
    assert words in result.stderr and len(result.stderr.splitlines()) == 1
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before
