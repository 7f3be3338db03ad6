"""A small generated shop, with pictures, looks and shoppers, to try graphrec on."""

from graphrec.demo.shop import DemoShop, write_shop

__all__ = ["DemoShop", "write_shop"]
