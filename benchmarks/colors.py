"""How often the offline extractor names the colour family that H&M gave an article.

    python benchmarks/colors.py DATA_FOLDER

DATA_FOLDER holds hm/articles.csv.gz and hm/images.zip. docs/attributes.md has the method.
"""

import argparse
import tempfile
import time
import zipfile
import zlib
from pathlib import Path

import pandas as pd

from graphrec.domain import KINDS
from graphrec.encode.features import Encoders
from graphrec.enrich.check import hide_labels
from graphrec.enrich.offline import extract
from graphrec.enrich.vocabulary import family_of
from graphrec.photos import PhotoStore
from graphrec.settings import Settings

# Metal, Unknown and undefined are left out.
FAMILIES = {
    name: f"{name.lower()}s"
    for name in "Beige Black Blue Brown Green Grey Orange Pink Red White Yellow".split()  # noqa: SIM905
} | {
    "Khaki green": "greens",
    "Yellowish Green": "greens",
    "Mole": "beiges",
    "Turquoise": "blues",
    "Lilac Purple": "purples",
}
TEXTS = ["title", "description", "category", "details"]


def read_items(folder: Path, photos: PhotoStore) -> tuple[pd.DataFrame, pd.Series]:
    """The articles that have a photo, and H&M's perceived colour family of each."""
    articles = pd.read_csv(folder / "articles.csv.gz", dtype=str, index_col="article_id").fillna("")
    with zipfile.ZipFile(folder / "images.zip") as archive:
        members = {Path(name).stem: name for name in archive.namelist()}
        articles = articles[articles.index.isin(members)]
        digests = [photos.add(archive.read(members[article])) for article in articles.index]
    groups = ["department_name", "section_name", "garment_group_name"]
    columns = dict.fromkeys(["slot", "audience", "brand", *KINDS], "") | {
        "product_id": articles.index.str[:7],
        "title": articles["prod_name"],
        "description": articles["detail_desc"],
        "category": articles["product_type_name"],
        "details": articles[groups].agg("\n".join, axis=1),
        "photo": digests,
        "color": articles["colour_group_name"],
        "pattern": articles["graphical_appearance_name"],
    }
    truth = articles["perceived_colour_master_name"].map(FAMILIES).dropna()
    return pd.DataFrame(columns, index=articles.index), truth


def measure(items: pd.DataFrame, truth: pd.Series, encoders: Encoders) -> dict[str, float]:
    """Agreement among the articles without a label. No answer counts as a wrong one."""
    started = time.process_time()
    found = extract(items, encoders)
    seconds = time.process_time() - started
    truth = truth[items.loc[truth.index, "color"] == ""]
    names = found[found["kind"] == "color"].set_index("item_id")["name"].reindex(truth.index)
    right = names.map(lambda name: family_of("color", name), na_action="ignore") == truth
    untouched = [
        zlib.crc32(product.encode()) % 5 != 0 for product in items["product_id"][truth.index]
    ]
    return {
        "articles": len(truth),
        "all": right.mean(),
        "not tuned on": right[untouched].mean(),
        "no answer": names.isna().mean(),
        "CPU seconds": seconds,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=3, help="draws of the labelled tenth")
    parser.add_argument("--cache", type=Path, default=Settings().cache_folder / "features")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        photos = PhotoStore(Path(scratch))
        encoders = Encoders(photos, arguments.cache, Settings.photo_encoder, "none")
        items, truth = read_items(arguments.data / "hm", photos)
        bare = items.assign(**dict.fromkeys(TEXTS, ""))
        runs = {"no labels, photo alone": hide_labels(bare)}
        for seed in range(arguments.seeds):
            tenth = hide_labels(items, 0.1, seed)["color"]
            runs[f"a tenth, photo alone, seed {seed}"] = bare.assign(color=tenth, pattern="")
            runs[f"a tenth, other columns kept, seed {seed}"] = items.assign(color=tenth)
        figures = {name: measure(run, truth, encoders) for name, run in sorted(runs.items())}
    print(pd.DataFrame.from_dict(figures, orient="index").round(3).to_string())


if __name__ == "__main__":
    main()
