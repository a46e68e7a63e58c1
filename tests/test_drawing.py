import numpy as np

from espalier.drawing import draw_labels


def test_letters_beyond_ascii_are_drawn_each_as_itself():
    names = ["dañado", "daüado", "daжado", "daλado"]
    pictures = {
        draw_labels(np.zeros((200, 200, 3), np.uint8), [(0, name, (20, 40, 90, 90))]).tobytes() for name in names
    }
    assert len(pictures) == len(names)
