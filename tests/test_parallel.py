from concurrent.futures import CancelledError
from itertools import repeat
from threading import Event

from wslab._base.parallel import in_order


def test_a_dropped_job_ends_at_its_next_step():
    started, dropped, begun = Event(), Event(), {}

    def job(is_long):
        if not is_long:
            return started.wait(30)
        started.set()
        dropped.wait(30)
        return list(in_order(int, repeat((), 3)))

    results = in_order(job, [(False,), (True,)], 2, if_stopped=begun.update)
    assert next(results)
    results.close()
    dropped.set()
    (long,) = (future for future, number in begun.items() if number == 1)
    assert isinstance(long.exception(30), CancelledError)
