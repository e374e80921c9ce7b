"""Lay pictures side by side, so that many can be looked over at once."""

from pathlib import Path

from PIL import Image


def save(pictures: list[Image.Image], columns: int, rows: int, stem: Path) -> None:
    """Write ``stem-1.png``, ``stem-2.png`` and so on, and print their paths."""
    width, height = pictures[0].width + 16, max(picture.height for picture in pictures) + 8
    for number, start in enumerate(range(0, len(pictures), columns * rows), 1):
        batch = pictures[start : start + columns * rows]
        size = (width * min(columns, len(batch)), height * -(-len(batch) // columns))
        sheet = Image.new("RGB", size, "grey")
        for i, picture in enumerate(batch):
            sheet.paste(picture, (i % columns * width, i // columns * height))
        sheet.save(path := f"{stem}-{number}.png", compress_level=1)
        print(path)
