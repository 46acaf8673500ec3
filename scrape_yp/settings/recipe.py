"""What a crawl was asked to do, in the form that is stored so that `resume` can do it again."""

import json
from typing import Any, Self

import msgspec
from msgspec import Struct, field

from scrape_yp.errors import InputError
from scrape_yp.leads.filters import Filter
from scrape_yp.option_names import flag_of
from scrape_yp.settings.layers import PATHS, PREFIX, Choices


class Recipe(Struct, frozen=True, kw_only=True):
    choices: Choices
    withheld: tuple[str, ...] = ()  # the settings that were left out because they are secret
    outputs: tuple[str, ...] = ()  # "-", absolute, or relative to the data folder
    left_out: str | None = None  # likewise
    filters: Filter = field(default_factory=Filter)
    columns: str | None = None
    crm: str | None = None
    is_only: bool = False  # whether it works only its own job
    is_demo: bool = False

    @classmethod
    def decode(cls, stored: str) -> Self:
        return msgspec.convert(json.loads(stored), cls)

    def encode(self) -> str:
        """As JSON, without secrets, or the paths that a later `resume` has to give anyway."""
        secret = [name for name, value in self.choices.values.items() if is_secret(name, value)]
        left_out = {*PATHS, *secret}
        filed, given = (
            {n: v for n, v in layer.items() if n not in left_out and not is_secret(n, v)}
            for layer in (self.choices.filed, self.choices.given)
        )
        stored = msgspec.structs.replace(
            self, choices=Choices(filed, given), withheld=secret, filters=self.filters.as_stored()
        )
        return json.dumps(msgspec.to_builtins(stored))  # it can write a name that is not UTF-8

    def choices_under(self, now: Choices) -> Choices:
        """The stored settings, overridden by this command's. A secret has to be given again."""
        for name in self.withheld:
            if name not in now.given and not now.filed.get(name):
                raise InputError(
                    f"The last crawl used {name}, which is secret and so was not stored. Give it "
                    f"again with {flag_of(name)}, {PREFIX}{name.upper()} or --config. To go on "
                    f'without it, give {flag_of(name)} "".'
                )
        return Choices(self.choices.filed | now.filed, self.choices.given | now.given)


def is_secret(name: str, value: Any) -> bool:
    if name == "proxies":
        return any("@" in proxy for proxy in value)
    return name == "notify" and any(value)  # the address is often itself the key
