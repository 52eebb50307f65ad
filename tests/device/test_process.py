"""The pipes between the kiosk's processes."""

import os
import sys

from device.process import Child, Closed, parent


def test_a_childs_standard_streams_are_kept_apart_from_its_messages():
    child = Child("tests.device.test_process")
    child.send("hello")
    answers = []
    while not any(isinstance(each, Closed) for each in answers):
        answers += child.receive(wait_s=1)
    child.close()
    assert answers[:-1] == [("hello", True)]


if __name__ == "__main__":
    link = parent()
    print("a library's stray words", flush=True)
    (message,) = link.receive(wait_s=60)
    link.send((message, os.path.samestat(os.fstat(sys.stdin.fileno()), os.stat(os.devnull))))  # noqa: PTH116
    link.close()
