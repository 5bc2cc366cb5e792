"""What scikit-learn's tools ask of an estimator, written so that scikit-learn need not be installed."""

import inspect
from collections.abc import Callable
from functools import cache
from types import MethodType
from typing import Any, Self, TypeVar, cast

from perceptron_tui.model.errors import InputError

Method = TypeVar("Method", bound=Callable[..., Any])
WEIGHTED_METHODS = ("fit", "partial_fit", "score")


class Estimator:
    """A subclass's `__init__` stores each of its parameters under that parameter's name."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _defaults(type(self).__init__)}

    def set_params(self, **parameters: Any) -> Self:
        known = _defaults(type(self).__init__)
        if unknown := parameters.keys() - known.keys():
            raise InputError(f"{type(self).__name__} has no {min(unknown)!r}; it takes {', '.join(known)}")
        vars(self).update(parameters)
        return self

    def __repr__(self) -> str:
        defaults = _defaults(type(self).__init__)
        changed = (f"{n}={v!r}" for n, v in self.get_params().items() if repr(v) != repr(defaults[n]))
        return f"{type(self).__name__}({', '.join(changed)})"

    # Metadata routing: which methods a Pipeline or a search hands `sample_weight` to. It needs scikit-learn.

    def get_metadata_routing(self) -> Any:
        from sklearn.utils.metadata_routing import MetadataRequest, get_routing_for_object

        if hasattr(self, "_metadata_request"):
            return get_routing_for_object(self._metadata_request)  # a copy
        request = MetadataRequest(owner=type(self).__name__)
        for method in WEIGHTED_METHODS:
            getattr(request, method).add_request(param="sample_weight", alias=None)
        return request

    def set_fit_request(self, *, sample_weight: bool | str | None) -> Self:
        return self._request("fit", sample_weight)

    def set_partial_fit_request(self, *, sample_weight: bool | str | None) -> Self:
        return self._request("partial_fit", sample_weight)

    def set_score_request(self, *, sample_weight: bool | str | None) -> Self:
        return self._request("score", sample_weight)

    def _request(self, method: str, alias: bool | str | None) -> Self:
        request = self.get_metadata_routing()
        getattr(request, method).add_request(param="sample_weight", alias=alias)
        self._metadata_request: Any = request  # scikit-learn's `clone` copies the attribute of this name
        return self


@cache
def _defaults(init: Callable[..., None]) -> dict[str, Any]:
    _self, *parameters = inspect.signature(init).parameters.values()
    return {each.name: each.default for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)}


def available_if(holds: Callable[[Any], bool], needs: str) -> Callable[[Method], Method]:
    """For a method that only some models have. For the others `hasattr` is false, which is how scikit-learn asks."""

    def decorate(method: Method) -> Method:
        def bound(model: Any) -> MethodType:
            if not holds(model):
                raise AttributeError(f"{method.__name__} needs {needs}")
            return MethodType(method, model)

        return cast(Method, property(bound, doc=method.__doc__))

    return decorate
