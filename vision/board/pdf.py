"""The boards to print, as PDF. Importing this loads neither ReportLab nor OpenCV."""

import io
from functools import cache

from vision.board.design.sheet import DESIGN, GAMES, SIZE, design

PAPERS = {"a4": 297 + 210j, "letter": 279.4 + 215.9j}  # sideways, in millimetres
POINTS_PER_MM = 72 / 25.4
ROUND = 1  # PDF's number for round ends and corners of lines


def file_name(rules: str, paper: str) -> str:
    return f"{rules}-board-{paper}.pdf"


def pdf_named(name: str) -> bytes | None:
    """The PDF that has this `file_name`, if any has."""
    known = {file_name(rules, paper): (rules, paper) for rules in GAMES for paper in PAPERS}
    return board_pdf(*known[name]) if name in known else None


@cache
def board_pdf(rules: str, paper: str) -> bytes:
    """One page with the board in its middle, as large on one paper as on the other. It is all lines and areas."""
    from reportlab.pdfgen.canvas import Canvas

    page, margin, file = PAPERS[paper] * POINTS_PER_MM, (PAPERS[paper] - SIZE) / 2, io.BytesIO()
    canvas = Canvas(file, (page.real, page.imag), pageCompression=True, invariant=True)
    canvas.setTitle(f"Bluff Companion: {rules} board, design {DESIGN}")
    canvas.setAuthor("Bluff Companion")
    canvas.setSubject("A board for the bet die")
    canvas.translate(0, page.imag)  # a PDF counts from the bottom left
    canvas.scale(POINTS_PER_MM, -POINTS_PER_MM)
    canvas.translate(margin.real, margin.imag)
    canvas.setLineCap(ROUND)
    canvas.setLineJoin(ROUND)
    for shape in design(rules).shapes:
        outline = canvas.beginPath()
        for index, point in enumerate(shape.points):
            (outline.lineTo if index else outline.moveTo)(round(point.real, 2), round(point.imag, 2))
        if shape.fill:
            outline.close()
            canvas.setFillColorRGB(*(channel / 255 for channel in shape.fill))
        if shape.ink:
            canvas.setLineWidth(shape.width)
            canvas.setStrokeColorRGB(*(channel / 255 for channel in shape.ink))
        canvas.drawPath(outline, stroke=bool(shape.ink), fill=bool(shape.fill))
    canvas.save()
    return file.getvalue()
