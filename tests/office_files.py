"""Small documents for the tests of plugins and the MCP server."""

import io

import docx
import numpy as np
import pptx
from pictures import encoded
from PIL import Image


def photo(format="PNG"):
    """Soft patches of colour, with no text and no lines."""
    patches = np.random.default_rng(0).integers(40, 220, (4, 5, 3), dtype=np.uint8)
    return encoded(Image.fromarray(patches).resize((320, 240), Image.Resampling.BICUBIC), format)


def _saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def report(*pictures):
    """A DOCX file with the paragraph "Paragraph N" before each picture."""
    document = docx.Document()
    for number, picture in enumerate(pictures, 1):
        document.add_paragraph(f"Paragraph {number}")
        document.add_picture(io.BytesIO(picture))
    return _saved(document)


def slides(*pictures_of_slides):
    """A PPTX file with the title "Slide N" above each list of pictures."""
    deck = pptx.Presentation()
    for number, pictures in enumerate(pictures_of_slides, 1):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = f"Slide {number}"
        for place, picture in enumerate(pictures):
            slide.shapes.add_picture(io.BytesIO(picture), 4_500_000 * place, 2_000_000, height=3_500_000)
    return _saved(deck)
