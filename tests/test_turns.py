"""On a busy server, a slider's frames don't wait behind a queue of pages."""

from threading import Event, Thread
from time import sleep

from bayesviz.ui import hosting


def test_frames_wait_for_at_most_one_of_the_pages_in_the_queue(monkeypatch):
    monkeypatch.setattr(hosting, "LONGEST_TURN", 60)
    order, go = [], Event()

    def work(name, turn):
        with turn():
            order.append(name)
            go.wait(60)

    threads = [Thread(target=work, args=("page", hosting.in_turn)) for _ in range(4)]
    threads.append(Thread(target=work, args=("frames", hosting.PROCESSOR.take)))
    for thread in threads:
        thread.start()
    while not (order and hosting.PROCESSOR._queue.locked()):
        sleep(0.001)
    go.set()
    for thread in threads:
        thread.join()
    assert order.index("frames") <= 2
    assert order.count("page") == 4
