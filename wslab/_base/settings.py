"""Frozen values that print as the Python that rebuilds them."""

from dataclasses import MISSING, fields
from typing import Any, ClassVar

YES_OR_NO = {"yes": True, "no": False}


class Setting:
    """The base of `Window`, `Recipe` and their like, which are frozen dataclasses."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    always_shown: ClassVar[tuple[str, ...]] = ()

    def set_fields(self, **values: object) -> None:
        """Store checked values during `__post_init__`."""
        for name, value in values.items():
            object.__setattr__(self, name, value)

    def fields(self) -> dict[str, Any]:
        """Each field's value, by its name."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def choices(self) -> dict[str, dict[str, Any]]:
        """For each setting that needs a control of its own in a widget, its values by label."""
        return {}

    def __repr__(self) -> str:
        arguments = []
        positional = True
        for field in fields(self):
            value = getattr(self, field.name)
            positional = positional and not field.kw_only and field.metadata.get("bare", True)
            if positional:
                arguments.append(_code(value))
            elif (
                field.default is MISSING
                or value != field.default
                or field.name in self.always_shown
            ):
                arguments.append(f"{field.name}={_code(value)}")
        return f"ws.{type(self).__name__}({', '.join(arguments)})"

    def record(self) -> dict[str, Any]:
        """The setting as plain JSON."""
        return {"type": type(self).__name__} | {k: _plain(v) for k, v in self.fields().items()}


def name_of(value: object) -> str:
    """A name as it is, or a function's name."""
    return value if isinstance(value, str) else getattr(value, "__name__", type(value).__name__)


def has_function(value: object) -> bool:
    """Whether a setting holds a user's function, which its name does not pin down."""
    if isinstance(value, Setting):
        value = tuple(value.fields().values())
    return any(map(has_function, value)) if isinstance(value, tuple) else callable(value)


def _code(value: object) -> str:
    if isinstance(value, int) and not isinstance(value, bool) and abs(value) >= 10_000:
        return f"{value:_}"
    return name_of(value) if callable(value) and not isinstance(value, Setting) else repr(value)


def _plain(value: object) -> object:
    if isinstance(value, Setting):
        return value.record()
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return name_of(value) if callable(value) else value
