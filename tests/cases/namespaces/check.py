import case
from case.audio.codec import bits

assert bits() == 16 and not hasattr(case.audio, "v2") and case.video.coding.bits is bits
assert case.video.Clip is case.video.Sound is case.audio.Clip and case.audio.Clip.__module__ == "case.audio"
case.video.frames = 30
assert case.video.seen() == case.video.frames == 30
