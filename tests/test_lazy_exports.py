"""Every name that a feature offers is there, whichever of its modules were imported first."""

from importlib import import_module
from pkgutil import iter_modules

from truemap import features


def test_each_offered_name_loads_and_no_module_hides_it():
    names = [each.name for each in iter_modules(features.__path__) if each.ispkg]
    packages = [import_module(f"truemap.features.{name}") for name in names]
    lazy = [package for package in packages if hasattr(package, "__getattr__")]
    assert lazy
    for package in lazy:
        assert not {each.name for each in iter_modules(package.__path__)} & {*package.__all__}
        assert all(getattr(package, name) is not None for name in package.__all__)
