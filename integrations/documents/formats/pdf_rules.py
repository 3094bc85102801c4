"""The lines that are drawn on a PDF's page: the borders of cells, and strokes through text."""

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

# In points. A filled shape up to this thick is a line, and lines this close are one.
THIN = 2.5
# A drawing with more parts than this is a picture.
MAX_SEGMENTS = 2000


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


class RuledLines:
    def __init__(self, page: Any) -> None:
        # The ends of each line, by its place across its own direction.
        self._level: dict[int, list[tuple[float, float]]] = defaultdict(list)
        self._upright: dict[int, list[tuple[float, float]]] = defaultdict(list)
        for left, bottom, right, top in _drawn(page):
            if top - bottom <= THIN < right - left:
                self._level[round((bottom + top) / 2)].append((left, right))
            elif right - left <= THIN < top - bottom:
                self._upright[round((left + right) / 2)].append((bottom, top))
        for left, bottom, right, top in _annotated_strokes(page):
            self._level[round((bottom + top) / 2)].append((left, right))

    def strike(self, x: float, baseline: float, size: float) -> bool:
        heights = range(round(baseline + 0.2 * size), round(baseline + 0.45 * size) + 1) if self._level else ()
        return any(start < x < end for y in heights for start, end in self._level.get(y, ()))

    def part(self, left: float, right: float, y: float) -> bool:
        """Whether a border stands between two places on a line."""
        places = range(round(left), round(right) + 1) if self._upright and right - left > 1 else ()
        return any(start < y < end for x in places for start, end in self._upright.get(x, ()))

    def cell_around(self, x: float, y: float) -> Box | None:
        across, down = _crossing(self._upright, y), _crossing(self._level, x)
        if not (across and min(across) < x < max(across)):
            return None
        left, right = max(at for at in across if at < x), min(at for at in across if at >= x)
        # An underline does not reach from side to side.
        down = [at for at in down if all(at in _crossing(self._level, side) for side in (left + THIN, right - THIN))]
        if not (down and min(down) < y < max(down)):
            return None
        return Box(left, max(at for at in down if at < y), right, min(at for at in down if at >= y))


def _crossing(lines: dict[int, list[tuple[float, float]]], place: float) -> list[int]:
    return [at for at, spans in lines.items() if any(start - 1 <= place <= end + 1 for start, end in spans)]


def _drawn(page: Any) -> Iterator[Box]:
    fill, stroke, x, y = ctypes.c_int(), ctypes.c_int(), ctypes.c_float(), ctypes.c_float()
    for path in page.get_objects([pdfium.FPDF_PAGEOBJ_PATH], max_depth=1):
        pdfium.FPDFPath_GetDrawMode(path.raw, fill, stroke)
        if not stroke.value:
            yield Box(*path.get_bounds())
            continue
        matrix, last = path.get_matrix(), (0.0, 0.0)
        for at in range(min(pdfium.FPDFPath_CountSegments(path.raw), MAX_SEGMENTS)):
            segment = pdfium.FPDFPath_GetPathSegment(path.raw, at)
            pdfium.FPDFPathSegment_GetPoint(segment, x, y)
            point = matrix.on_point(x.value, y.value)
            if pdfium.FPDFPathSegment_GetType(segment) == pdfium.FPDF_SEGMENT_LINETO:
                (left, right), (bottom, top) = (sorted(ends) for ends in zip(last, point, strict=True))
                yield Box(left, bottom, right, top)
            last = point


def _annotated_strokes(page: Any) -> Iterator[Box]:
    for at in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        annotation, points = pdfium.FPDFPage_GetAnnot(page.raw, at), pdfium.FS_QUADPOINTSF()
        if pdfium.FPDFAnnot_GetSubtype(annotation) == pdfium.FPDF_ANNOT_STRIKEOUT:
            for line in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
                pdfium.FPDFAnnot_GetAttachmentPoints(annotation, line, points)
                yield Box(points.x1, points.y3, points.x2, points.y1)
        pdfium.FPDFPage_CloseAnnot(annotation)
