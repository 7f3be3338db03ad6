"""A shop that is small enough to train in seconds."""

import pandas as pd

ODD_IDS = ["007", "7", "7.0", "NA", "1e5", "ß", 'a"b', "a/b", "x' OR 1=1 //"]
COLORS = ("navy", "red")


def tables():
    """Two camps, navy and red, of users who stay in theirs."""
    items = [
        (f"{color}-{slot}-{n}", f"{color} {slot}", slot.title(), slot, "women", color, 10 * n + 10)
        for color in COLORS
        for slot in ("top", "bottom", "shoes")
        for n in range(6)
    ]
    items += [(odd, "belt", "Belts", "accessory", "", "", 5) for odd in ODD_IDS]
    items += [("dress", "dress", "Dresses", "one_piece", "women", "navy", 90)]
    items += [("mens", "navy bottom", "Bottom", "bottom", "men", "navy", 20)]
    outfits = [
        (f"{color}-look-{a}{b}", f"{color}-{slot}-{n}")
        for color in COLORS
        for a in range(6)
        for b in range(6)
        if a != b
        for slot, n in (("top", a), ("bottom", b), ("shoes", (a + b) % 6))
    ]
    events = [
        (f"{color}-fan-{u}", f"{color}-{slot}-{(u + n) % 6}", "purchase")
        for color in COLORS
        for u in range(12)
        for slot in ("top", "bottom", "shoes")
        for n in range(2)
    ]
    columns = ["item_id", "title", "category", "slot", "audience", "color", "price"]
    return {
        "items": pd.DataFrame(items, columns=columns),
        "outfits": pd.DataFrame(outfits, columns=["outfit_id", "item_id"]),
        "interactions": pd.DataFrame(events, columns=["user_id", "item_id", "event"]),
    }
