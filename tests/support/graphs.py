"""Screenshots to make graphs from."""

from tests.support.screens import frame


def picture(number):
    """540x1200, and unlike any other number's."""
    return frame((100, 100 + 80 * number, 900, 160 + 80 * number), size=(540, 1200)).picture()


def screenshots(folder, count, query="找到 方块"):
    folder.mkdir(parents=True)
    (folder / "query.txt").write_text(query, "utf-8")
    for number in range(count):
        # From 8, so that the order of the names is not that of the numbers.
        picture(number).save(folder / f"Screenshot_step_{number + 8}_raw.png")
    return folder
