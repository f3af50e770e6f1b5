#!/usr/bin/python3
"""Writes catalog.csv, past.csv and new.csv into the current folder: bags of fertiliser, and what
fields need. Every product, price and demand is invented."""
import csv
import random
from pathlib import Path

# What a kilogram of each nutrient is worth.
WORTH = {"nitrogen": 1.3, "phosphate": 1.4, "potash": 1.0, "sulphur": 0.6, "magnesium": 1.8,
         "boron": 16.0}

# Typical percentages by weight, in that order.
FAMILIES = {
    "starter": (12, 30, 6, 3, 0, 0),
    "balanced": (15, 15, 15, 4, 1, 0.05),
    "topdress": (28, 3, 4, 6, 1, 0),
    "autumn": (4, 18, 24, 3, 2, 0),
    "root": (9, 7, 24, 6, 3, 0.25),
    "brassica": (18, 6, 8, 12, 1, 0.3),
    "orchard": (10, 4, 14, 3, 3, 0.15),
    "grass": (22, 6, 10, 4, 3, 0),
    "mineral": (0, 4, 12, 14, 6, 0.1),
    "trace": (5, 3, 3, 8, 6, 0.6),
}
PRODUCTS = 30  # of each family
BAGS_KG = [200, 250, 400, 500, 600]
BAGGING = 0.08  # for each kilogram

# Kilograms for a hectare.
CROPS = {
    "wheat": (180, 60, 70, 20, 8, 0.1),
    "maize": (150, 80, 150, 15, 18, 0.3),
    "rapeseed": (190, 55, 50, 45, 12, 1.2),
    "potatoes": (160, 130, 280, 20, 30, 0.5),
    "beans": (15, 55, 70, 15, 10, 0.6),
    "apples": (70, 25, 110, 10, 20, 1),
}
PAST, NEW = 150, 50


def product(rng: random.Random, family: str, number: int) -> list[object]:
    bag = rng.choice(BAGS_KG)
    amounts = [round(bag * percent / 100 * rng.uniform(0.6, 1.4), 1)
               for percent in FAMILIES[family]]
    worth = sum(amount * each for amount, each in zip(amounts, WORTH.values()))
    price = (worth + BAGGING * bag) * rng.uniform(0.75, 1.5)
    return [f"{family}-{number}", f"{price:.2f}", *(amount or "" for amount in amounts)]


def field(rng: random.Random, number: int) -> list[object]:
    crop = rng.choice(list(CROPS))
    hectares = rng.uniform(3, 15)
    return [f"{crop}-{number}",
            *(round(rate * hectares * rng.uniform(0.8, 1.25), 1) for rate in CROPS[crop])]


def write(path: Path, headings: list[str], rows: list[list[object]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([[*headings, *WORTH], *rows])


def main() -> None:
    rng = random.Random(1)
    write(Path("catalog.csv"), ["name", "price"],
          [product(rng, family, k + 1) for family in FAMILIES for k in range(PRODUCTS)])
    fields = [field(rng, k + 1) for k in range(PAST + NEW)]
    write(Path("past.csv"), ["name"], fields[:PAST])
    write(Path("new.csv"), ["name"], fields[PAST:])


if __name__ == "__main__":
    main()
