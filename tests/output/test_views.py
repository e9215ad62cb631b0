"""The tables that say which function serves which kind of result."""

import inspect
import re
from pkgutil import resolve_name

import pytest

from duel.output import documents, files, plots, text


@pytest.mark.parametrize("package", [documents, files, plots, text])
def test_each_view_exists_and_takes_its_kind_of_result(package):
    for kind, name in package.VIEWS.items():
        view = resolve_name(f"{package.__name__}.{name}")
        first, *_ = inspect.signature(view).parameters.values()
        assert kind.partition(".")[0] in re.findall(r"\w+", str(first.annotation)), name
