"""The record of a table. It is made in the lowest layer, since corpus lines have one too."""

from wslab._base.record import with_record

__all__ = ["with_record"]
