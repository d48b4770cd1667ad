"""Tell aligner's own output from the texts among which it lies."""

from aligner.core.locations import join
from aligner.corpus.tree import Entry, Tree
from aligner.export.ledger import LEDGERS, read_ledger

# Lies in the output folder of a run.
OUTPUT_MARK = ".aligner-output"
# What discovery writes there, and where it writes if the user has edited that.
MANIFESTS = "manifest.csv", "manifest.new.csv"
_OUTPUT = {"parts", "runs", "current"}
_CACHE = {"packs", "indexes", "leases"}


def without_products(folder: str, tree: Tree) -> list[Entry]:
    """The visible entries, but for tables, caches, reports and exports, and folders of them."""
    own = _own_folders(folder, tree)
    return [entry for entry in tree.visible(folder) if not _is_product(entry, own, tree)]


def has_ledger(folder: str, tree: Tree) -> bool:
    return not tree.names(folder).isdisjoint(LEDGERS.values())


def _own_folders(folder: str, tree: Tree) -> set[str]:
    """Also notes the files that a ledger here lists."""
    names = tree.names(folder)
    if has_ledger(folder, tree) or "assets" in names:
        listed = (name for command in LEDGERS for name in read_ledger(folder, command))
        tree.products.update(join(folder, name) for name in listed)
    if OUTPUT_MARK in names:
        tree.products.update(join(folder, name) for name in MANIFESTS)
    # The first release left no mark.
    output = _OUTPUT if OUTPUT_MARK in names or names >= _OUTPUT else set()
    return output | _CACHE if len(names & _CACHE) > 1 else output


def _is_product(entry: Entry, own_folders: set[str], tree: Tree) -> bool:
    if not entry.is_folder:
        return entry.location in tree.products
    if entry.name in own_folders:
        return True
    own, entries = _own_folders(entry.location, tree), tree.visible(entry.location)
    return bool(entries) and all(_is_product(one, own, tree) for one in entries)
