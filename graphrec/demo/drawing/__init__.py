"""Flat-lay pictures of the demo shop's items."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby

from PIL import Image

from graphrec.demo.drawing import extras, lower, upper
from graphrec.demo.drawing.plate import Plate
from graphrec.demo.drawing.sketch import Sketch
from graphrec.demo.wardrobe import Item

_CUTS: dict[str, Callable[[Sketch, Mapping[str, str]], None]] = {
    **upper.CUTS,
    **lower.CUTS,
    **extras.CUTS,
}
_BREADTH = {"women": 0.94, "men": 1.04}


def draw_items(items: Iterable[Item]) -> Iterator[tuple[Item, Image.Image]]:
    """Each item with its picture. Neighbours of one product share a drawing, which is quicker."""
    for product, colorways in groupby(items, key=lambda item: item.product):
        sketch = Sketch()
        _CUTS[product.cut](sketch, product.attributes)
        sketch.widen(_BREADTH[product.audience])
        plate = Plate(sketch, product.attributes["pattern"], upright=product.cut == "shirt")
        for item in colorways:
            yield item, plate.print(item.color.rgb)
