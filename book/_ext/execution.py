"""Fill MyST-NB's cache before Sphinx reads the pages, with `tools.executed`."""

from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import SphinxError
from sphinx.util import logging

from tools import executed
from tools.pages import Page, pages

logger = logging.getLogger(__name__)


def _wanted(config: Config) -> list[Page]:
    return [p for p in pages() if config.course_only in ("", p.name) and p.has_code]


def _configure(app: Sphinx, config: Config) -> None:
    config.nb_execution_cache_path = str(executed.folder(Path(app.outdir).parent))
    if config.course_only:
        others = [page for page in pages() if page.name != config.course_only]
        config.nb_execution_excludepatterns = [page.path.name for page in others]


def _fill_cache(app: Sphinx) -> None:
    cache, timeout = Path(app.config.nb_execution_cache_path), app.config.nb_execution_timeout
    try:
        executed.fill(cache, _wanted(app.config), timeout, logger.info)
    except ValueError as error:
        raise SphinxError(error) from None


def _outdated(app: Sphinx, *_: Any) -> list[str]:
    return [page.docname for page in _wanted(app.config)]


def setup(app: Sphinx) -> None:
    app.add_config_value("course_only", "", "env")
    app.connect("config-inited", _configure)
    app.connect("builder-inited", _fill_cache)
    app.connect("env-get-outdated", _outdated)
