"""Querysets that are compiled once.

Django spends several times longer building a query than SQLite spends running it. The few dozen queries that every
message passes through are written as usual, in a function, and decorated with `prepared`.
"""

from collections.abc import Callable, Sequence
from copy import copy
from datetime import datetime
from functools import cache, lru_cache
from inspect import signature
from typing import Any, Generic, ParamSpec, TypeVar

from django.db import connections
from django.db.models import Expression, Model, QuerySet
from django.db.models.sql import UpdateQuery

P = ParamSpec("P")
Row = TypeVar("Row")
M = TypeVar("M", bound=Model)


class _Slot(Expression):
    """Stands for an argument while the query is compiled."""

    def __init__(self, position: int) -> None:
        super().__init__()
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", (self,)


class Prepared(Generic[P, Row]):
    """The function is called once, with stand-ins, so it may pass its arguments to lookups but never test them.

    Arguments are ids, strings, numbers or datetimes; never None.
    """

    def __init__(self, build: Callable[P, QuerySet[Any, Row]]) -> None:
        self.build: Callable[..., Any] = build

    def __call__(self, *positional: P.args, **named: P.kwargs) -> list[Row]:
        arguments = signature(self.build).bind(*positional, **named).args if named else positional
        template, compiled, sql, parameters, converters = self._select(len(arguments))
        compiler = copy(compiled)
        compiler.connection = connections["default"]
        compiler.as_sql = lambda: (sql, _bind(parameters, arguments))
        compiler.get_converters = lambda expressions: converters
        queryset = _shallow(template)
        queryset._query = _shallow(template.query)
        queryset._query.get_compiler = lambda *_, **__: compiler
        return list(template._iterable_class(queryset))

    def first(self, *positional: P.args, **named: P.kwargs) -> Row | None:
        return next(iter(self(*positional, **named)), None)

    def update(self, *arguments: Any, **values: Any) -> int:
        """Update the rows, and return how many there were.

        The function's arguments go by position here, since keywords name the fields. An expression among the values
        must be a constant one.
        """
        shape = tuple((name, value if hasattr(value, "resolve_expression") else None) for name, value in values.items())
        fields, sql, parameters = self._update(len(arguments), shape)
        connection = connections["default"]
        given = [
            field.get_db_prep_save(value.pk if isinstance(value, Model) else value, connection)
            for field, value in zip(fields, values.values(), strict=True)
        ]
        with connection.cursor() as cursor:
            cursor.execute(sql, _bind(parameters, (*arguments, *given)))
            return int(cursor.rowcount)

    @lru_cache(maxsize=1024)  # noqa: B019  (instances last as long as their modules)
    def _select(self, count: int) -> tuple[Any, ...]:
        template = self.build(*map(_Slot, range(count)))
        compiler = template.query.get_compiler("default")
        sql, parameters = compiler.as_sql()
        converters = compiler.get_converters([column for column, _, _ in compiler.select[: compiler.col_count]])
        return template, compiler, sql, parameters, converters

    @lru_cache(maxsize=1024)  # noqa: B019
    def _update(self, count: int, shape: tuple[tuple[str, Any], ...]) -> tuple[Any, ...]:
        template = self.build(*map(_Slot, range(count)))
        query = template.query.chain(UpdateQuery)
        query.add_update_values({name: fixed or _Slot(at) for at, (name, fixed) in enumerate(shape, count)})
        fields = [template.model._meta.get_field(name) for name, _ in shape]
        return fields, *query.get_compiler("default").as_sql()


prepared = Prepared


def insert(row: M) -> M:
    """Saves a new row of plain values, with no signals."""
    fields, sql = _insertion(type(row))
    with connections["default"].cursor() as cursor:
        cursor.execute(f"{sql} RETURNING id", _values(row, fields))
        [[row.pk]] = cursor.fetchall()
    row._state.adding, row._state.db = False, "default"
    return row


def insert_all(rows: Sequence[Model]) -> None:
    """Saves new rows in one call. They do not learn their ids."""
    if rows:
        fields, sql = _insertion(type(rows[0]))
        with connections["default"].cursor() as cursor:
            cursor.executemany(sql, [_values(row, fields) for row in rows])


@cache
def _insertion(model: type[Model]) -> tuple[list[Any], str]:
    fields: list[Any] = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return fields, f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ({", ".join(["%s"] * len(fields))})'


def _values(row: Model, fields: list[Any]) -> list[Any]:
    connection = connections["default"]
    return [field.get_db_prep_save(field.pre_save(row, True), connection) for field in fields]


def _shallow(original: Any) -> Any:
    """A shallow copy. `copy` itself would run a queryset, to pickle it."""
    clone = object.__new__(type(original))
    clone.__dict__.update(original.__dict__)
    return clone


def _bind(parameters: tuple[Any, ...], arguments: tuple[Any, ...]) -> list[Any]:
    adapt = connections["default"].ops.adapt_datetimefield_value
    bound = (arguments[each.position] if isinstance(each, _Slot) else each for each in parameters)
    return [adapt(value) if isinstance(value, datetime) else value for value in bound]
