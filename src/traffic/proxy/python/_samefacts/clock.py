"""Gives `datetime` and `time` the trial's clock.

A reading shows the trial's time, which stands still, so a prompt that holds it is the same in every run. It also
carries how far ahead the real clock was, so comparing or subtracting two readings measures real time, and deadlines
and rate limiters work.
"""

from __future__ import annotations

import ctypes
import gc
import operator
import os
import sys
import time
from datetime import date, datetime, timedelta, timezone, tzinfo
from types import FrameType
from typing import Any, Callable

from .imports import is_own

# These sign requests, check tokens or certificates, or write logs.
_NEEDS_REAL_TIME = (
    *("_strptime.", "http.", "email.", "logging.", "urllib3.", "aiohttp.", "cryptography.", "jwt.", "jose."),
    *("botocore.", "aiobotocore.", "litellm.llms.bedrock.", "google.auth.", "google.oauth2.", "azure.", "msal."),
    *("oauthlib.", "authlib.", "asknews_sdk.security."),
)
_SIGNING_WORDS = {"sign", "signed", "signature", "sigv4", "hmac", "jwt", "auth", "oauth", "authorize"}

_real_time = time.time
_real_now = datetime.now
_file = -1

#: Whether one of the user's modules read the calendar as it was imported, as in `TODAY = date.today()`.
read_on_import = False


def _trial_time() -> float | None:
    """samefacts rewrites the file for each trial. It is blank until the first."""
    if hasattr(os, "pread"):
        text = os.pread(_file, 32, 0)
    else:
        os.lseek(_file, 0, os.SEEK_SET)
        text = os.read(_file, 32)
    return int(text) / 1000 if text.strip() else None


def _needs_real_time(caller: FrameType) -> bool:
    if not _SIGNING_WORDS.isdisjoint(caller.f_code.co_name.lower().split("_")):
        return True
    module = f"{caller.f_globals.get('__name__')}."
    return module.startswith(_NEEDS_REAL_TIME) and not is_own(caller.f_code.co_filename)


def _calendar_time() -> float | None:
    """The trial's time for whoever called the patched function, or None where it must have the real one."""
    global read_on_import
    caller = sys._getframe(2)
    if _needs_real_time(caller):
        return None
    seconds = _trial_time()
    if seconds is None:
        frame: FrameType | None = caller
        while frame and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        read_on_import = read_on_import or bool(frame and is_own(frame.f_code.co_filename))
    return seconds


class Seconds(float):
    """A reading of `time.time()`."""

    lag = 0.0


class Nanoseconds(int):
    """A reading of `time.time_ns()`."""

    lag = 0


class Moment(datetime):
    """A reading of `datetime.now()`."""

    #: None for one that a library made from a reading's type.
    lag: timedelta | None = None

    def __repr__(self) -> str:
        return "datetime.datetime" + super().__repr__()[len(type(self).__name__) :]

    def __conform__(self, protocol: object) -> str:
        """sqlite3 knows a datetime by its exact type."""
        return self.isoformat(" ")

    def timestamp(self) -> Any:
        return _reading(super().timestamp(), None if self.lag is None else self.lag.total_seconds())

    def replace(self, *args: Any, **fields: Any) -> Any:
        """`now.replace(month=12, day=31)` names a moment, and its distance from now is no matter of real time."""
        is_same_moment = not args and fields.keys() <= {"microsecond", "tzinfo", "fold"}
        return _reading(_plain(self).replace(*args, **fields), self.lag if is_same_moment else None)

    def __deepcopy__(self, _: object = None) -> Moment:
        return self

    __copy__ = __deepcopy__

    def __reduce_ex__(self, protocol: Any) -> Any:
        """A pickle may be read where samefacts is not."""
        return _plain(self).__reduce_ex__(protocol)

    def astimezone(self, tz: tzinfo | None = None) -> Any:
        return _reading(super().astimezone(tz), self.lag)


def _plain(value: Any) -> Any:
    if isinstance(value, datetime):
        return datetime.combine(value.date(), value.timetz())
    return float(value) if isinstance(value, float) else int(value)


def _reading(value: Any, lag: Any) -> Any:
    if lag is None:
        return _plain(value)
    reading: Any
    if isinstance(value, datetime):
        reading = Moment.combine(value.date(), value.timetz())
    else:
        reading = Seconds(value) if isinstance(value, float) else Nanoseconds(value)
    reading.lag = lag
    return reading


def _arithmetic(operation: Callable[[Any, Any], Any], scales: bool = False) -> Any:
    def method(self: Any, other: Any) -> Any:
        if isinstance(other, (Seconds, Nanoseconds, Moment)):
            if self.lag is None or other.lag is None:
                return operation(_plain(self), _plain(other))
            return operation(_plain(self) + self.lag, _plain(other) + other.lag)
        result = operation(_plain(self), other)
        if isinstance(result, bool) or not isinstance(result, (int, float, datetime)):
            return result
        return _reading(result, operation(self.lag, other) if scales else self.lag)

    return method


for _kind in (Seconds, Nanoseconds, Moment):
    for _name in ("add", "radd", "sub", "lt", "le", "gt", "ge"):
        setattr(_kind, f"__{_name}__", _arithmetic(getattr(operator, _name.lstrip("r"))))
for _kind in (Seconds, Nanoseconds):
    for _name in ("mul", "rmul", "truediv"):
        setattr(_kind, f"__{_name}__", _arithmetic(getattr(operator, _name.lstrip("r")), scales=True))


def _moment(cls: type[datetime], seconds: float | None, tz: tzinfo | None) -> Any:
    if cls is not datetime and cls is not Moment:
        return cls.fromtimestamp(_real_time() if seconds is None else seconds, tz)
    if seconds is None:
        return _real_now(tz)
    return _reading(datetime.fromtimestamp(seconds, tz), timedelta(seconds=_real_time() - seconds))


def _patch_datetime() -> None:
    def now(cls: type[datetime], tz: tzinfo | None = None) -> Any:
        return _moment(cls, _calendar_time(), tz)

    def utcnow(cls: type[datetime]) -> Any:
        return _moment(cls, _calendar_time(), timezone.utc).replace(tzinfo=None)

    def today(cls: type[date]) -> Any:
        seconds = _calendar_time()
        if issubclass(cls, datetime):
            return _moment(cls, seconds, None)
        return cls.fromtimestamp(_real_time() if seconds is None else seconds)

    # The types are changed in place: a subclass under their name would break pydantic, pandas and `isinstance`.
    for kind, method in ((datetime, now), (datetime, utcnow), (date, today)):
        gc.get_referents(kind.__dict__)[0][method.__name__] = classmethod(method)
        ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))


class _Function:
    """Like a built-in function, it takes no `self` where a class holds it, as in `converter = time.localtime`."""

    def __init__(self, real: Any, call: Any) -> None:
        self.__name__, self.__doc__, self._call = real.__name__, real.__doc__, call

    # A property, so that no frame of ours stands between the function and its caller.
    __call__ = property(lambda self: self._call)

    def __reduce__(self) -> Any:
        return self.__name__

    __module__ = "time"


def _patch_time() -> None:
    def counting(real: Any, per_second: int) -> Any:
        def read() -> Any:
            # Libraries use these for time-outs, expiry and signatures.
            caller = sys._getframe(1)
            seconds = _trial_time() if is_own(caller.f_code.co_filename) and not _needs_real_time(caller) else None
            if seconds is None:
                return real()
            shown = seconds if per_second == 1 else round(seconds * 1000) * (per_second // 1000)
            return _reading(shown, real() - shown)

        return _Function(real, read)

    def defaulting(real: Any, position: int, convert: Any) -> Any:
        def call(*args: Any) -> Any:
            if len(args) < position or (len(args) > position and args[position] is not None):
                return real(*args)
            return real(*args[:position], convert(_calendar_time()))

        return _Function(real, call)

    vars(time).update(
        time=counting(time.time, 1),
        time_ns=counting(time.time_ns, 10**9),
        **{
            name: defaulting(getattr(time, name), 0, lambda seconds: seconds)
            for name in ("gmtime", "localtime", "ctime")
        },
        asctime=defaulting(time.asctime, 0, time.localtime),
        strftime=defaulting(time.strftime, 1, time.localtime),
    )


def install(path: str) -> None:
    global _file
    _file = os.open(path, os.O_RDONLY)
    _patch_datetime()
    _patch_time()
