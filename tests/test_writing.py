import shutil
from functools import cache

import numpy as np
import pytest
from pen import handwritten_chain
from pictures import image, png
from test_photos import links

import undiagram
from undiagram import InputError, geometry
from undiagram.apps.cli import main
from undiagram.detection.ocr import Ocr
from undiagram.detection.photos.straightening import straight_view
from undiagram.runtime.tesseract import checked_language
from undiagram.sources.images import read_picture

RUSSIAN = 'node [shape=box] "Новый заказ" -> "Проверка склада" -> "Kafka broker" -> "Доставка"'
ocr = cache(Ocr)


def test_handwriting_is_told_from_print():
    views = (straight_view(read_picture(source), ocr()) for source in (handwritten_chain(), image(), image(dpi=50)))
    assert [view.is_by_hand for view in views] == [True, False, False]


def test_accents_are_kept_without_a_warning():
    names = ["Größe prüfen", "Fenêtre à côté", "Año próximo", "Łódź żółta", "Schválení účtu", "Ölçüm değeri", "Blåbær"]
    diagram = undiagram.parse(png("node [shape=box]" + " -> ".join(f'"{name}"' for name in names), dpi=120))
    assert sorted(node.label for node in diagram.nodes) == sorted(names)
    assert "unknown-script" not in {warning.code for warning in diagram.warnings}


@pytest.mark.parametrize(
    "statements", [RUSSIAN, RUSSIAN.replace("Новый заказ", "طلب جديد").replace("Доставка", "בדיקת מלאי")]
)
def test_an_unknown_script_is_a_warning_and_never_noise(statements):
    diagram = undiagram.parse(png(statements))
    unread = [node.box for node in diagram.nodes if not node.label]
    assert [node.label for node in diagram.nodes if node.label] == ["Kafka broker"] and len(diagram.edges) == 3
    warned = [warning.box for warning in diagram.warnings if warning.code == "unknown-script"]
    assert np.allclose(*(sorted(geometry.centre(box)[1] for box in boxes) for boxes in (warned, unread)), atol=8)


def test_a_named_language_is_read_beside_latin_names():
    diagram = undiagram.parse(png(RUSSIAN), language="rus")
    assert links(diagram) == [
        "Kafka broker > Доставка",
        "Новый заказ > Проверка склада",
        "Проверка склада > Kafka broker",
    ]
    assert "unknown-script" not in {warning.code for warning in diagram.warnings}


def test_the_flag_renews_a_batch(tmp_path):
    (source := tmp_path / "plan.png").write_bytes(png(RUSSIAN))
    for flags, is_read in (([], False), (["--language", "rus"], True)):
        assert main(["parse", str(source), "-o", str(tmp_path / "out"), *flags]) == 0
        assert ("Доставка" in (tmp_path / "out/plan.mmd").read_text("utf-8")) == is_read


@pytest.mark.parametrize(
    ("language", "advice"),
    [
        ("rus+aze_cyrl", "apt install tesseract-ocr-aze-cyrl,"),
        ("ru", "such as rus"),
        ("../x", "such as rus"),
        ("", "rus"),
    ],
)
def test_a_missing_pack_or_a_wrong_code_gets_one_line(language, advice):
    with pytest.raises(InputError) as refusal:
        undiagram.parse(image(), language=language)
    assert advice in str(refusal.value) and "\n" not in str(refusal.value)


def test_a_missing_engine_gets_one_line(monkeypatch, capsys):
    checked_language.cache_clear()
    monkeypatch.setattr(shutil, "which", lambda _: None)
    with pytest.raises(SystemExit):
        main(["parse", "board.png", "--language", "kor"])
    assert "apt install tesseract-ocr tesseract-ocr-kor" in capsys.readouterr().err
