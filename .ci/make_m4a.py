"""Copy a recording into an m4a file whose title is not UTF-8, as Chinese recorders write them."""

import sys
from pathlib import Path

import av

source, target = sys.argv[1:]
with av.open(source) as given, av.open(target, "w") as made:
    made.metadata["title"] = "TITLE?"
    track = made.add_stream("aac", rate=16000, layout="mono")
    for frame in [*given.decode(audio=0), None]:
        made.mux(track.encode(frame))
Path(target).write_bytes(Path(target).read_bytes().replace(b"TITLE?", "录音机".encode("gbk")))
