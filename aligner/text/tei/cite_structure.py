"""Citations as the header's `citeStructure` declares them."""

from copy import deepcopy

from lxml import etree

from aligner.text.markup import Element, children, descendants, local_name


def declared_citations(root: Element) -> tuple[dict[Element, str], list[str]]:
    """The citation of each element that has one, and the warnings."""
    declarations = [
        declaration
        for declaration in descendants(root, "refsDecl")
        if next(children(declaration, "citeStructure"), None) is not None
    ]
    if not declarations:
        return {}, []
    chosen = max(declarations, key=lambda declaration: declaration.get("default") == "true")
    # The paths name TEI's elements without a prefix, which XPath 1.0 reads as "no namespace".
    plain = deepcopy(root)
    originals = dict(zip(plain.iter(), root.iter(), strict=True))
    for element in originals:
        element.tag = local_name(element)
    found: dict[Element, str] = {}
    try:
        _cite(chosen, plain, "", found)
    except (etree.XPathError, TypeError) as error:
        return {}, [
            f"has a citeStructure that cannot be followed ({error}), so it is cited by its "
            "divisions. Write match and use in XPath 1.0."
        ]
    return {originals[element]: citation for element, citation in found.items()}, []


def _cite(declaration: Element, context: Element, outer: str, found: dict[Element, str]) -> None:
    for structure in children(declaration, "citeStructure"):
        match, use = (structure.get(key, "").replace("tei:", "") for key in ("match", "use"))
        value_of = None if use == "position()" else etree.XPath(f"string({use})")
        units = [unit for unit in context.xpath(match) if etree.iselement(unit)]
        for position, unit in enumerate(units, 1):
            if value := " ".join(value_of(unit).split()) if value_of else str(position):
                found[unit] = f"{outer}{structure.get('delim', '.')}{value}" if outer else value
                _cite(structure, unit, found[unit], found)
