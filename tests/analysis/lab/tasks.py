"""Tasks that a worker process can import."""

import os
import threading
import time


def process_id():
    yield None
    return os.getpid()


def thread_name():
    yield None
    return threading.current_thread().name


def dying(parent):
    yield None
    assert os.getpid() != parent
    os._exit(3)


def endless():
    while True:
        time.sleep(0.005)
        yield 0.5
