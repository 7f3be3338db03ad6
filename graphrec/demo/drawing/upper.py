"""Garments that hang from the shoulders. y is 0 at the side of the neck."""

from collections.abc import Mapping

from graphrec.demo.drawing.sketch import Ink, Sketch

Attributes = Mapping[str, str]

# From the middle of the chest to the shoulder seam.
_NECKLINES = {
    "crew": "0,17 ~15,17 16,0",
    "turtleneck": "0,8 16,0",
    "v-neck": "0,36 ~11,20 16,0",
    "scoop": "0,32 ~19,32 16,0",
    "square": "0,28 18,28 16,0",
    "boat": "0,13 ~16,13 23,2",
    "collar": "0,18 15,0",
    "lapel": "0,64 15,0",
}
# Half widths at the waist and at the hem.
_BODIES = {"slim": (29, 37), "regular": (38, 39), "relaxed": (41, 45)}
_SLEEVE_ENDS = {"three-quarter": 104, "long": 134}


def top(s: Sketch, a: Attributes) -> None:
    waist, hem = _BODIES[a["silhouette"]]
    _body(s, a, f"~{waist},88 {hem},132 ~20,137 0,137")
    s.lines(f"{hem - 1},128 ~20,133 0,133", Ink.SHADE)
    _neck(s, a)
    if a.get("design") == "bow":
        s.pair("0,19 ~4,40 12,58 17,52 ~8,36 0,19", Ink.PLAIN)
        s.pair("0,19 ~22,6 21,22 ~20,34 0,19", Ink.PLAIN)
        s.button(0, 19, 3.5, Ink.SHADE)


def polo(s: Sketch, a: Attributes) -> None:
    top(s, a)
    _placket(s, 52, every=11)


def shirt(s: Sketch, a: Attributes) -> None:
    waist, hem = _BODIES[a["silhouette"]]
    _body(s, a, f"~{waist + 2},88 {hem},128 ~28,146 0,146")
    _placket(s, 146, every=20)
    _neck(s, a)
    pockets = s.pair if a["design"] == "pockets" else s.piece
    pockets("13,44 31,44 31,61 22,65 13,61")


def sweater(s: Sketch, a: Attributes) -> None:
    waist, hem = _BODIES[a["silhouette"]]
    s.whole(f"0,120 {hem - 3},120 {hem - 4},137 0,137", Ink.PLAIN)
    for x in range(2, hem - 4, 4):
        s.lines(f"{x},124 {x},137", Ink.SHADE, 1)
    _body(s, a, f"~{waist + 2},88 {hem},118 {hem - 3},124 0,125")
    if a["design"] == "cable knit":
        for x in (0, 22):
            for y in range(26, 116, 12):
                s.lines(
                    f"{x - 4},{y} ~{x - 4},{y + 6} {x},{y + 6} ~{x + 4},{y + 6} {x + 4},{y + 12}"
                )
        s.lines("11,22 11,123", Ink.SHADE, 2)
        s.lines("32,24 32,123", Ink.SHADE, 2)
    _neck(s, a)


def dress(s: Sketch, a: Attributes) -> None:
    end = {"knee": 205, "midi": 235, "maxi": 275}[a["length"]]
    if a["silhouette"] == "pencil":
        s.whole(f"0,86 29,86 ~46,120 40,160 33,{end} 0,{end + 2}")
        s.lines("15,88 18,118", Ink.SHADE, 1)
    else:
        s.whole(f"0,86 28,86 ~46,120 72,{end} ~36,{end + 12} 0,{end + 11}")
        pleated = a.get("design") == "pleated"
        for x in range(2, 26, 4) if pleated else (7, 19):
            s.lines(
                f"{x},{90 if pleated else 112} {x * 2.6},{end + 10 - x * x / 80}", Ink.SHADE, 1.3
            )
    _body(s, a, "~31,72 29,88 0,89")
    if a["neck"] == "collar":
        _placket(s, end + 11, every=24)
    _neck(s, a)
    if a.get("design") == "belted":
        _belt(s, 31, 84)


def coat(s: Sketch, a: Attributes) -> None:
    _body(s, a, "~38,96 50,208 ~24,213 0,213")
    s.line("0,64 -8,76 -8,213")
    _neck(s, a)
    s.lines("27,118 33,146", width=2)
    for y in (78, 112, 136):
        s.button(1, y, 2.6, Ink.LEATHER)
    if a["design"] == "belted":
        _belt(s, 41, 90)


def blazer(s: Sketch, a: Attributes) -> None:
    _body(s, a, "~32,88 42,140 ~24,147 12,146 ~3,142 0,112")
    s.line("0,64 0,112")
    _neck(s, a)
    s.pair("15,106 35,104 36,112 16,114")
    s.line("23,50 35,48", width=1.5)
    for y in (76, 96):
        s.button(3, y, 2.3, Ink.LEATHER)


def jacket(s: Sketch, a: Attributes) -> None:
    _body(s, a, "~43,88 40,122 0,123")
    s.whole("0,114 40,114 39,124 0,125", Ink.PLAIN)
    if a["design"] == "quilted":
        for y in range(26, 112, 18):
            s.lines(f"0,{y + 3} ~22,{y + 5} 39,{y}", width=1)
        for y in range(44, 120, 18):
            s.lines(f"{37 + (y - 40) * 0.2},{y + 6} {57 + (y - 40) * 0.17},{y}", width=1)
        _neck(s, a)
        s.line("0,-13 0,124", Ink.BRASS, 1.2)
        return
    s.lines("0,36 39,36")
    s.lines("18,62 15,114")
    s.lines("27,62 26,114")
    s.pair("12,42 32,42 31,60 22,64 13,60")
    s.pair("12,42 32,42 32,48 22,52 12,48", Ink.SHADE)
    _placket(s, 125, every=22, button=Ink.BRASS)
    _neck(s, a)


def _body(s: Sketch, a: Attributes, below_armpit: str) -> None:
    neckline = _NECKLINES[a["neck"]]
    s.whole(f"0,4 ~10,4 {neckline.split()[-1]} 22,66 0,66", Ink.SHADE)
    if a["sleeve_length"] == "sleeveless":
        s.whole(f"{neckline} 28,3 ~26,40 37,52 {below_armpit}")
    else:
        _sleeves(s, a["sleeve_length"], a["sleeve"])
        s.whole(f"{neckline} 42,10 ~37,32 38,54 {below_armpit}")


def _sleeves(s: Sketch, length: str, kind: str) -> None:
    if kind == "puff":
        s.pair("44,54 62,44 65,50 47,60", Ink.PLAIN)
        s.pair("40,10 ~56,0 64,22 ~69,36 63,46 45,56 34,46")
    elif length == "short":
        s.pair("42,10 ~50,13 55,22 71,51 49,64 35,46")
        s.lines("69,47 47,60", Ink.SHADE)
    elif kind == "balloon":
        s.pair("56,122 70,120 71,136 58,138", Ink.PLAIN)
        s.pair("42,10 ~53,13 58,40 ~86,116 71,125 56,127 ~46,116 36,50")
        s.lines("62,124 ~60,108 56,94", Ink.SHADE, 1)
    else:
        end = _SLEEVE_ENDS[length]
        x = 50 + end * 0.17
        s.pair(f"42,10 ~53,14 57,40 {x},{end} {x - 17},{end + 4} 36,50")
        s.lines(f"{x - 1.6},{end - 9} {x - 19},{end - 5}")
        if kind == "cuffed":
            s.pair(
                f"{x - 1.6},{end - 9} {x},{end + 2} {x - 16},{end + 6} {x - 19},{end - 5}",
                Ink.PLAIN,
            )


def _neck(s: Sketch, a: Attributes) -> None:
    if a["neck"] == "collar":
        s.whole("0,-5 13,-5 15,5 0,5", Ink.SHADE)
        s.pair("13,-5 21,3 15,27 0,18 ~11,8 13,-5", Ink.PLAIN)
    elif a["neck"] == "lapel":
        s.whole("0,-4 13,-4 15,5 0,5", Ink.SHADE)
        s.pair("13,-4 21,2 26,19 19,23 27,28 0,70 ~9,34 13,-4")
    elif a["neck"] == "turtleneck":
        s.whole("0,-14 ~9,-14 15,-16 17,4 ~10,11 0,11", Ink.PLAIN)
        for x in (3, 7, 11):
            s.lines(f"{x},-12 {x + 1},7", Ink.SHADE, 1)
    else:
        s.lines(_NECKLINES[a["neck"]], Ink.SHADE, 3)
        s.lines(_NECKLINES[a["neck"]])


def _placket(s: Sketch, end: int, every: int, button: Ink = Ink.RUBBER) -> None:
    s.whole(f"0,18 3.5,20 3.5,{end} 0,{end}", Ink.PLAIN)
    for y in range(30, end - 3, every):
        s.button(0, y, ink=button)


def _belt(s: Sketch, half_width: int, y: int) -> None:
    s.whole(f"0,{y} {half_width},{y} {half_width},{y + 9} 0,{y + 9}", Ink.SHADE)
    s.lines(f"0,{y - 1} 6,{y - 1} 6,{y + 10} 0,{y + 10}", Ink.BRASS, 1.8)


CUTS = {
    "tee": top,
    "blouse": top,
    "camisole": top,
    "polo": polo,
    "shirt": shirt,
    "sweater": sweater,
    "dress": dress,
    "coat": coat,
    "blazer": blazer,
    "jacket": jacket,
}
