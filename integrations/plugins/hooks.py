"""Each hook returns what it adds, by name."""

from collections.abc import Mapping
from pathlib import Path

import pluggy

from integrations.channels.base import OpenPlatform
from integrations.providers.base import OpenModel
from integrations.sources.base import ReadTool, SourceKind
from integrations.web_backends import OpenFetch, OpenSearch

hookspec = pluggy.HookspecMarker("murph")


@hookspec
def register_channels() -> Mapping[str, OpenPlatform]:
    """Chat platforms, by the prefix of their workspaces."""
    raise NotImplementedError


@hookspec
def register_sources() -> Mapping[str, SourceKind]:
    """Kinds of source, by their `kind` in the configuration."""
    raise NotImplementedError


@hookspec
def register_tools() -> Mapping[str, ReadTool]:
    """Read-only tools for the drafting model."""
    raise NotImplementedError


@hookspec
def register_search_backends() -> Mapping[str, OpenSearch]:
    """Web search engines, by a web source's `search`."""
    raise NotImplementedError


@hookspec
def register_fetch_backends() -> Mapping[str, OpenFetch]:
    """Ways to read a web page, by a web source's `fetch`."""
    raise NotImplementedError


@hookspec
def register_providers() -> Mapping[str, OpenModel]:
    """Model providers, by their `model.provider`."""
    raise NotImplementedError


@hookspec
def register_skills() -> Mapping[str, Path]:
    """Skills, as Markdown files with front matter."""
    raise NotImplementedError


@hookspec
def register_profiles() -> Mapping[str, Path]:
    """Policy profiles, as YAML files."""
    raise NotImplementedError
