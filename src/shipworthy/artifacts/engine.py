"""The way in. A cached result costs none of the imports that computing one needs."""

import msgspec

from shipworthy.artifacts.history import tags_of
from shipworthy.artifacts.request import Request
from shipworthy.artifacts.results import Analysis
from shipworthy.core.cache import cached
from shipworthy.core.config import Config
from shipworthy.core.project import Project


def analyse_artifacts(project: Project, config: Config, request: Request, *, use_cache: bool = True) -> Analysis:
    tags = tags_of(project)

    def compute() -> Analysis:
        from shipworthy.artifacts.analysis import analyse

        return analyse(project, config, request, tags)

    key = ascii(("artifacts", msgspec.to_builtins([config, request, tags], order="deterministic")))
    return cached(project, key, Analysis, compute, enabled=use_cache)
