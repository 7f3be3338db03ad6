"""Shoes, seen from the side, and bags and accessories."""

from collections.abc import Mapping

from graphrec.demo.drawing.sketch import Ink, Sketch

Attributes = Mapping[str, str]


def sneakers(s: Sketch, _: Attributes) -> None:
    s.piece("-22,8 ~-16,-8 -6,-4 4,14 -20,20", Ink.SHADE)
    s.piece("-72,48 ~-77,24 -68,0 ~-60,-2 -54,6 ~-34,20 -12,2 ~18,24 52,28 ~76,32 76,50")
    s.piece("-72,48 ~-77,24 -68,0 -61,1 ~-62,26 -50,48", Ink.SHADE)
    s.line("48,28 ~38,36 40,48")
    s.line("-20,10 ~0,30 26,36 24,48")
    for step in range(5):
        x, y = -8 + step * 9, 5 + step * 5 - step * step * 0.2
        s.line(f"{x + 2},{y - 1} {x - 4},{y + 9}", Ink.SEAM, 3.4)
        s.line(f"{x + 2},{y - 1} {x - 4},{y + 9}", Ink.RUBBER, 2.2)
    s.piece("-74,46 ~0,50 77,46 ~81,60 66,62 -70,62 ~-77,60 -74,46", Ink.RUBBER)
    s.line("-74,55 ~0,58 77,54", Ink.CORK, 1)


def boots(s: Sketch, _: Attributes) -> None:
    s.piece("-58,-9 -51,-9 -50,6 -57,6", Ink.SHADE)
    s.piece("-63,90 -28,90 -29,110 -61,110", Ink.LEATHER)
    s.piece("-63,88 -28,88 0,98 71,98 ~73,107 60,108 8,110 ~-10,107 -28,96 -63,96", Ink.LEATHER)
    s.piece(
        "-58,0 ~-32,5 -6,-2 ~-9,36 2,54 ~20,74 50,78 ~72,82 70,100 8,103 ~-10,100 -28,91 "
        "-63,91 ~-69,70 -59,48 ~-55,26 -58,0"
    )
    s.piece("-45,2 -19,1 -21,44 ~-32,60 -43,44", Ink.LEATHER)
    s.line("-32,52 ~-31,72 -26,91")
    s.line("12,69 ~28,81 52,83", Ink.HALF_MOTIF, 1)


def heels(s: Sketch, _: Attributes) -> None:
    s.piece("-65,26 -42,38 ~-53,52 -54,94 -59,94 ~-58,56 -65,26", Ink.SHADE)
    s.piece("-57,0 ~-22,20 2,50 36,68 10,78 -40,30", Ink.CORK)
    s.piece(
        "-57,0 ~-40,20 -20,40 ~8,78 36,68 ~56,76 74,90 ~50,96 14,94 ~0,92 -12,72 "
        "~-28,44 -62,36 ~-72,18 -57,0"
    )
    s.line("74,91 ~50,97 14,95 ~0,93 -12,73 ~-26,48 -46,41", Ink.LEATHER, 1.8)


def loafers(s: Sketch, _: Attributes) -> None:
    s.piece("-72,40 -36,40 -36,54 -71,54", Ink.LEATHER)
    s.piece("-73,38 77,40 ~79,49 64,51 4,53 ~-16,50 -36,46 -73,46", Ink.LEATHER)
    s.piece("-68,4 ~-40,6 -8,2 0,20 -60,20", Ink.CORK)
    s.piece(
        "-72,41 ~-76,20 -68,3 ~-40,18 -16,12 ~-12,-2 -4,-2 ~24,16 56,22 ~76,26 75,43 "
        "~40,48 4,47 -36,42"
    )
    s.line("8,18 ~34,31 68,28", Ink.HALF_MOTIF, 1)
    s.piece("2,1 15,8 2,30 -12,25", Ink.SHADE)
    s.line("7,9 1,19", Ink.BRASS, 2.5)
    s.line("-56,9 ~-52,26 -54,41")


def sandals(s: Sketch, _: Attributes) -> None:
    """A pair, seen from above: from the side there is too little to see."""
    s.pair(
        "24,0 ~54,0 58,50 ~58,76 51,100 ~54,150 31,150 ~10,150 14,112 ~18,88 9,58 ~2,0 24,0",
        Ink.CORK,
    )
    s.pair("5,28 ~30,18 57,32 60,52 ~32,40 6,48")
    s.pair("9,60 ~32,52 59,64 55,86 ~34,76 13,82")
    for x in (-48, 48):
        s.button(x, 39, 3, Ink.BRASS)
        s.button(x, 72, 3, Ink.BRASS)


def tote(s: Sketch, _: Attributes) -> None:
    s.lines("22,4 ~22,-46 0,-46", Ink.SHADE, 4)
    s.whole("0,0 64,0 55,96 ~54,104 46,104 0,104")
    s.lines("0,6 63,6")
    s.pair("0,-54 ~30,-54 30,24 24,24 ~24,-48 0,-48", Ink.SHADE)
    for x in (-27, 27):
        s.button(x, 18, 2, Ink.BRASS)


def handbag(s: Sketch, _: Attributes) -> None:
    s.lines("44,4 ~40,-68 0,-68", Ink.SHADE, 4)
    s.whole("0,0 50,0 ~58,30 58,62 ~58,80 38,80 0,80", Ink.SHADE)
    s.whole("0,-1 51,-1 55,30 ~54,54 0,54")
    s.lines("47,3 50,30 ~49,49 0,49", Ink.HALF_MOTIF)
    s.whole("0,45 8,45 8,59 0,59", Ink.BRASS)


def clutch(s: Sketch, _: Attributes) -> None:
    s.whole("0,0 64,0 64,68 ~64,74 58,74 0,74")
    s.lines("62,72 22,36", Ink.SHADE, 1)
    s.whole("0,0 64,0 64,14 0,50")
    s.button(0, 46, 5, Ink.BRASS)


def briefcase(s: Sketch, _: Attributes) -> None:
    s.lines("20,2 20,-10 ~20,-20 8,-20 0,-20", Ink.SHADE, 6)
    s.whole("0,0 68,0 68,88 ~68,96 60,96 0,96")
    s.whole("0,-1 69,-1 69,42 ~69,52 58,52 0,52")
    s.pair("34,-1 44,-1 44,68 39,73 34,68", Ink.SHADE)
    s.lines("32,48 46,48 46,60 32,60 32,48", Ink.BRASS, 2)


def backpack(s: Sketch, _: Attributes) -> None:
    s.lines("13,4 ~13,-16 0,-16", Ink.LEATHER, 4)
    s.lines("40,30 ~68,80 52,122", Ink.SHADE, 7)
    s.whole("0,0 ~48,0 50,50 53,124 ~53,138 38,138 0,138")
    s.lines("0,10 ~40,10 42,56", Ink.SEAM, 1.2)
    s.whole("0,72 32,72 ~37,72 37,78 37,118 ~37,124 30,124 0,124", Ink.SHADE)
    s.lines("0,83 33,83", Ink.BRASS, 1.4)
    s.line("24,83 24,94", Ink.LEATHER, 2.4)
    s.whole("0,34 9,44 0,54", Ink.CORK)


def scarf(s: Sketch, _: Attributes) -> None:
    for step in range(8):
        s.line(f"{-42 + step * 5},150 {-43 + step * 5},164", Ink.SHADE, 2)
        s.line(f"{6 + step * 5},172 {7 + step * 5},186", Ink.SHADE, 2)
    s.whole("0,0 ~30,0 38,12 30,34 0,26", Ink.SHADE)
    s.piece("-34,36 2,44 -5,152 -44,152")
    s.piece("-2,44 34,34 43,174 4,174")
    s.whole("0,26 ~26,26 36,8 ~52,24 42,44 ~28,62 0,62")
    s.lines("0,44 ~28,44 41,24", Ink.SHADE, 1.4)


def beanie(s: Sketch, _: Attributes) -> None:
    s.button(0, -8, 14, Ink.SHADE)
    s.whole("0,0 ~48,0 48,72 0,72")
    for x in range(5, 46, 10):
        s.lines(f"{x / 4},3 ~{x},14 {x},68", Ink.SHADE, 1.2)
    s.whole("0,64 ~30,64 51,67 51,96 ~30,93 0,93")
    for x in range(3, 50, 6):
        s.lines(f"{x},67 {x},92", Ink.SHADE, 1.8)


def sunhat(s: Sketch, a: Attributes) -> None:
    brim = 84 if a.get("silhouette") == "wide" else 62
    s.whole(f"0,28 ~{brim - 10},28 {brim},54 ~{brim},80 0,82")
    s.lines(f"{brim - 9},52 ~{brim - 8},73 0,75", Ink.SHADE)
    s.whole("0,0 ~30,-4 33,16 37,52 ~24,62 0,62")
    s.whole("0,48 ~22,48 35.5,39 37,52 ~24,62 0,62", Ink.LEATHER)


def belt(s: Sketch, a: Attributes) -> None:
    width = 11 if a.get("silhouette") == "slim" else 18
    s.whole(f"0,-22 ~64,-22 64,0 64,{width} ~64,{width - 22} 0,{width - 22}", Ink.SHADE)
    s.whole(f"0,24 ~64,24 64,0 64,{width} ~64,{width + 24} 0,{width + 24}")
    s.lines(f"0,22 11,22 11,{width + 26} 0,{width + 26}", Ink.BRASS, 3)
    s.line(f"-11,{24 + width / 2} 4,{24 + width / 2}", Ink.BRASS, 2)
    for x, y in ((22, 23), (32, 21.5), (42, 19)):
        s.button(x, y + width / 2, 1.2, Ink.LEATHER)


CUTS = {
    "sneakers": sneakers,
    "boots": boots,
    "heels": heels,
    "loafers": loafers,
    "sandals": sandals,
    "tote": tote,
    "handbag": handbag,
    "clutch": clutch,
    "briefcase": briefcase,
    "backpack": backpack,
    "scarf": scarf,
    "beanie": beanie,
    "sunhat": sunhat,
    "belt": belt,
}
