"""What OpenCV's own pip count adds to the nets, on all of the scoring photos."""

import json
from collections import Counter

from benchmarks.measuring import SHARED
from vision.detect.reader import Reader
from vision.photo import load_photo
from vision.reading import Question

if __name__ == "__main__":
    readers = {"with the pip count": Reader(), "without": Reader(second_opinion=False)}
    results = {name: Counter[str]() for name in readers}
    for labels in sorted(SHARED.glob("photos/*/labels.jsonl")):
        for label in (label for label in map(json.loads, labels.read_text().splitlines()) if label["faces"]):
            frame, faces = load_photo(labels.parent / label["file"]), sorted(map(str, label["faces"]))
            board = (tuple(map(tuple, label["board"])),) if label.get("board") else ()
            has_stars = label["labels"] == "rendered" or label["view"] == "emblem"
            for name, reader in readers.items():
                reading = reader.read(frame, Question("star" if has_stars else "pips", len(faces), ignore=board))
                verdict = "sure and right" if sorted(reading.faces) == faces else "sure and wrong"
                results[name][verdict if reading.sure else "unsure"] += 1
    for name, counts in results.items():
        print(f"{name}: {dict(counts)}")
