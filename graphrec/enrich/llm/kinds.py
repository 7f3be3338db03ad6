"""What each kind of attribute means, as the prompts put it."""

DEFINITIONS = {
    "color": "the main color of the product itself, not of the backdrop or the person",
    "design": "its most distinctive construction or decorative detail",
    "pattern": "the print or woven motif of its surface",
    "sleeve_length": "how far its sleeves reach",
    "length": "how far down the body it reaches",
    "silhouette": "its overall shape and fit",
    "sleeve": "the shape of its sleeves",
    "neck": "its neckline or collar",
}
