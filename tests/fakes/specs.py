"""Checks requests against a vendor's own description of its API, when MURPH_TEST_SPECS names a folder that holds it."""

import json
import os
import re
from functools import cache
from pathlib import Path

import graphql
import jsonschema

FOLDER = os.environ.get("MURPH_TEST_SPECS")


@cache
def _openapi(name):
    return json.loads(Path(FOLDER, name).read_text())


@cache
def graphql_schema(name):
    return graphql.build_schema(Path(FOLDER, name).read_text(), assume_valid=True) if FOLDER else None


def check_openapi(name, request, body, under=""):
    if not FOLDER:
        return
    spec = _openapi(name)
    operation, in_path = _operation(spec, request.method, request.path.removeprefix(under))
    declared = {each["name"]: each for each in (_resolve(spec, each) for each in operation.get("parameters", []))}
    assert set(request.query) <= set(declared), f"Unknown parameter in {request.path_qs}"
    for key, parameter in declared.items():
        given = {"path": in_path, "query": request.query, "header": request.headers}[parameter["in"]].get(key)
        assert given is not None or not parameter.get("required"), f"{request.path} needs {key}"
        if given is not None:
            _validate(spec, _typed(given, parameter["schema"]), parameter["schema"])
    if body is not None:
        schema = operation["requestBody"]["content"]["application/json"]["schema"]
        _validate(spec, body, schema | {"unevaluatedProperties": False})


def check_discovery(name, request):
    """Google describes its APIs in a format of its own."""
    if not FOLDER:
        return
    spec = _openapi(name)
    methods = [method for resource in spec["resources"].values() for method in resource["methods"].values()]
    paths = {f"/{spec['servicePath']}{each['path']}": {each["httpMethod"].lower(): each} for each in methods}
    method, in_path = _operation({"paths": paths}, request.method, request.path)
    declared, given = spec["parameters"] | method["parameters"], {**request.query, **in_path}
    assert {key for key in declared if declared[key].get("required")} <= set(given) <= set(declared), request.path_qs
    for key, value in given.items():
        allowed = ["true", "false"] if declared[key]["type"] == "boolean" else declared[key].get("enum", [value])
        assert value in allowed, f"{key} may not be {value}"
        assert "maximum" not in declared[key] or int(value) <= int(declared[key]["maximum"])
    inside = [spec["schemas"].get(method.get("response", {}).get("$ref"))]
    for word, opens, closes in re.findall(r"(\w+)(\(?)(\)*)", given.get("fields", "")):
        field = inside[-1]["properties"][word]
        field = field.get("items", field)
        inside += [spec["schemas"].get(field.get("$ref"), field)] if opens else []
        del inside[len(inside) - len(closes) :]


def _typed(given, schema):
    if schema.get("type") == "array":
        return [_typed(each, schema["items"]) for each in given.split(",")]
    return json.loads(given) if schema.get("type") in ("integer", "boolean") else given


def check_body(name, path, body):
    if FOLDER:
        spec = _openapi(name)
        _validate(spec, body, spec["paths"][path]["post"]["requestBody"]["content"]["application/json"]["schema"])


def check_schema(name, value):
    if FOLDER:
        jsonschema.validate(value, _openapi(name))


def _operation(spec, method, path):
    for template, operations in sorted(spec["paths"].items(), key=lambda path: path[0].count("{")):
        pattern = re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", template).replace("<path>[^/]+", "<path>.+")
        if (found := re.fullmatch(pattern, path)) and method.lower() in operations:
            return operations[method.lower()], found.groupdict()
    raise AssertionError(f"There is no operation {method} {path}")


def _resolve(spec, parameter):
    return spec["components"]["parameters"][parameter["$ref"].split("/")[-1]] if "$ref" in parameter else parameter


def _validate(spec, value, schema):
    checker = jsonschema.Draft202012Validator(schema | {"components": spec["components"]}, format_checker=_FORMATS)
    checker.validate(value)


_FORMATS = jsonschema.FormatChecker(["uuid"])
