"""Every figure of the tracker beside its peers, in one run: `python -m tests.bench.tracker`.

Name parts to run those alone.
"""

import argparse

import cv2

from tests.bench import capture, headset, markers, pupils


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="pupils, markers, headset or capture; all by default")
    parser.add_argument("--minutes", type=int, default=30, help="of frames through capture")
    parser.add_argument("--people", type=int, default=30, help="of each kind on the rendered headset")
    parser.add_argument("--seed", type=int, default=1000, help="of the first of them")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    parts = {
        "pupils": pupils.main,
        "markers": markers.main,
        "headset": lambda: headset.main(options.people, options.seed),
        "capture": lambda: capture.main(options.minutes),
    }
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part called {min(unknown)}")
    for name in options.parts or parts:
        parts[name]()


if __name__ == "__main__":
    main()
