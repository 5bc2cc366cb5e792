"""A stylesheet that works out the rules only once for widgets that are alike and stand in like places."""

from collections.abc import Hashable
from typing import Any

from textual.css.styles import RulesMap
from textual.css.stylesheet import Stylesheet
from textual.dom import DOMNode


class RememberingStylesheet(Stylesheet):
    """Textual's own matches every rule afresh for each part of each field, which is half the time to open a form."""

    def __init__(self, *, variables: dict[str, str] | None = None) -> None:
        super().__init__(variables=variables)
        self._known: dict[Hashable, tuple[RulesMap, bool, bool]] = {}

    def parse(self) -> None:
        self._known.clear()
        super().parse()

    def reparse(self) -> None:
        self._known.clear()
        super().reparse()

    def apply(self, node: DOMNode, *, animate: bool = False, cache: dict[Any, RulesMap] | None = None) -> None:
        self.rules  # noqa: B018  parses any source that has been added
        key = tuple(map(_all_that_selectors_see, node.css_path_nodes))
        if key in self._known:
            rules, node._has_hover_style, node._has_focus_within = self._known[key]
            self.replace_rules(node, rules)
            self._process_component_classes(node)
            return
        found: dict[Any, RulesMap] = {}  # Textual leaves it empty where the rules depend on other widgets
        super().apply(node, cache=found)
        for rules in found.values():
            self._known[key] = rules, node._has_hover_style, node._has_focus_within


def _all_that_selectors_see(node: DOMNode) -> Hashable:
    return type(node), node.id, node.classes, node._pseudo_classes_cache_key
