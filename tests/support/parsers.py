"""A parser that goes wrong on request, importable by a child process."""

import os
import time


def misbehave(task, shared):
    if task == "die":
        os._exit(1)
    if task == "hang":
        time.sleep(600)
    if task == "raise":
        raise ValueError("a message that quotes the document")
    return task.upper()


def die(task, shared):
    os._exit(1)
