"""The order in which people list names: 2 before 10."""

import re


def natural(name: str) -> tuple[list[str | int], str]:
    parts = re.split(r"([0-9]{1,300})", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name
