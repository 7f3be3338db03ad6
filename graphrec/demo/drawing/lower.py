"""Garments that hang from the waist, where y is 0."""

from collections.abc import Mapping

from graphrec.demo.drawing.sketch import Ink, Sketch

# The outer and inner edge of a leg at its hem.
_HEMS = {"slim": (35, 15), "straight": (42, 10), "wide": (56, 6), "regular": (52, 7)}
_LEGS = {"short": 80, "knee": 106, "cropped": 170, "full": 208}
_SKIRTS = {"mini": 88, "knee": 130, "midi": 158, "maxi": 204}


def trousers(s: Sketch, a: Mapping[str, str]) -> None:
    outer, inner = _HEMS[a["silhouette"]]
    end = _LEGS[a["length"]]
    s.whole(f"0,6 34,6 ~41,26 42,50 {outer},{end - 2} {inner},{end + 1} ~5,76 0,58")
    denim = a.get("design") == "pockets"
    thread = Ink.BRASS if denim else Ink.SEAM
    s.line("0,8 0,58")
    s.line("7,9 7,36 ~7,43 0,45", thread)
    s.lines(f"{outer - 1},{end - 8} {inner},{end - 5}", thread)
    if denim:
        s.lines("18,9 ~19,26 38,26", thread)
        s.lines("21,9 ~22,23 37,23", thread)
    else:
        s.lines("27,9 39,36")
        s.lines(f"18,10 {(outer + inner) / 2},{end - 8}", Ink.SHADE, 1.2)
    s.whole("0,0 ~18,0 33,-2 35,7 ~18,9 0,9")
    s.pair("16,-1 19,-1 19,11 16,11", Ink.SHADE)
    s.button(2, 4.5, 2.2, Ink.BRASS if denim else Ink.LEATHER)


def skirt(s: Sketch, a: Mapping[str, str]) -> None:
    end = _SKIRTS[a["length"]]
    if a["silhouette"] == "pencil":
        s.whole(f"0,6 30,6 ~46,36 42,74 35,{end} 0,{end + 2}")
        s.lines("16,9 19,34")
        s.line(f"18,{end - 34} 17,{end}")
    else:
        hem = 38 + end * 0.19
        s.whole(f"0,6 30,6 ~40,26 {hem},{end} ~{hem / 2},{end + 11} 0,{end + 10}")
        pleated = a.get("design") == "pleated"
        for x in range(2, 30, 4) if pleated else (9, 21):
            start, foot = 9 if pleated else 34, end + 9 - x * x / 100
            s.lines(f"{x},{start} {x * hem / 29},{foot}", Ink.SHADE, 1.6 if pleated else 1)
    if a.get("design") == "buttons":
        s.line(f"4,9 4,{end + 10}")
        for y in range(18, end + 4, 17):
            s.button(0, y, 2.3, Ink.BRASS)
    s.whole("0,0 ~16,0 29,-2 31,8 ~16,10 0,10", Ink.PLAIN)


CUTS = {"jeans": trousers, "trousers": trousers, "shorts": trousers, "skirt": skirt}
