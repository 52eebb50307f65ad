"""Every figure of the tracker beside its peers, in one run: `python -m tests.bench.tracker`."""

import argparse

import cv2

from tests.bench import capture, headset, markers, pupils


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=30, help="of frames through capture")
    parser.add_argument("--people", type=int, default=30, help="of each kind on the rendered headset")
    parser.add_argument("--seed", type=int, default=1000, help="of the first of them")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    pupils.main()
    markers.main()
    headset.main(options.people, options.seed)
    capture.main(options.minutes)


if __name__ == "__main__":
    main()
