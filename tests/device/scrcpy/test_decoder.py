import random

import av
import pytest
from PIL import Image

from console_app.device.scrcpy.decoder import Decoder

SIZE = (160, 320)


def packets(*pictures):
    encoder = av.CodecContext.create("libx264", "w")
    encoder.width, encoder.height, encoder.pix_fmt = *SIZE, "yuv420p"
    encoder.thread_count = 1
    encoder.options = {"preset": "ultrafast", "tune": "zerolatency", "qp": "20"}
    return [bytes(packet) for one in pictures for packet in encoder.encode(av.VideoFrame.from_image(one))]


def test_a_frame_keeps_its_colours_at_any_size():
    picture = Image.new("RGB", SIZE, (200, 40, 40))
    picture.paste((40, 40, 200), (80, 0, *SIZE))
    frame = Decoder().decode(*packets(picture))
    for copy in (frame.picture(), frame.resized((51, 101))):
        assert copy.getpixel((5, copy.height - 1)) == pytest.approx((200, 40, 40), abs=6)
        assert copy.getpixel((copy.width - 5, copy.height - 1)) == pytest.approx((40, 40, 200), abs=6)
    assert copy.size == (51, 101)


def test_a_damaged_packet_is_refused_rather_than_smeared():
    chance = random.Random(1)
    noise = [Image.frombytes("L", SIZE, chance.randbytes(160 * 320)).convert("RGB") for _ in range(2)]
    key, later = packets(*noise)
    decoder, middle = Decoder(), len(later) // 2
    assert decoder.decode(key)
    with pytest.raises(ValueError, match="damaged"):
        decoder.decode(later[:middle] + chance.randbytes(64) + later[middle + 64 :])
