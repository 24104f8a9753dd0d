"""Find incidents in local news that have no police record, and map both. docs/python.md shows how, from Python."""

from typing import TYPE_CHECKING

__all__ = ["InputError", "Study", "build", "extract", "open"]

if TYPE_CHECKING:
    from darkfigure.errors import InputError
    from darkfigure.notebook import Study, build, extract, open
else:
    # Every command imports this package, so the interface loads only when it is asked for.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'darkfigure' has no attribute {name!r}")
        import darkfigure.notebook

        return getattr(darkfigure.notebook, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
