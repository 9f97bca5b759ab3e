import time

from stages.model.moments import moment


def now() -> str:
    return moment(time.time())
