from ninja import Field, Schema
from ninja.pagination import LimitOffsetPagination


class Paging(LimitOffsetPagination):
    class Input(Schema):
        limit: int = Field(100, ge=1, le=1000)
        # A database refuses an offset past 64 bits.
        offset: int = Field(0, ge=0, lt=2**62)
