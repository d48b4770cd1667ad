"""Store the collations: what they are made with and from, and which of them still hold."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec.structs import replace

from aligner.core.locations import name_of
from aligner.corpus.collations import Collation
from aligner.pipeline.partners import with_partners
from aligner.pipeline.resolve import models_of
from aligner.scorers.registry import is_cosine
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Combination, Decoding
from aligner.store.output import Store
from aligner.store.parts import Draft, draft_of, only
from aligner.store.record import Part
from aligner.store.staleness import code_digest, columns_of, digest_of
from aligner.tables.collation import Bridge
from aligner.tables.rows import to_table
from aligner.tables.schema import COLLATION


def collation_recipe(recipe: Recipe) -> Recipe | None:
    """It reads only vectors that the pairs need anyway, and asks no other scorer anything."""
    if recipe.decoding.decoder == "fitted":
        return with_partners(replace(recipe, combination=Combination()))
    # The paper's decoder would give every sentence a partner.
    follow = Decoding(decoder="follow")
    for model in filter(is_cosine, models_of(recipe)):
        return with_partners(Recipe(reading=recipe.reading, model=model, decoding=follow))
    return None


def collation_fingerprint(
    collation: Collation, recipe_digest: str, version_digests: Sequence[str]
) -> str:
    names = [[one.name, *map(name_of, one.files), *one.mends] for one in collation.versions]
    code = code_digest(), columns_of("collation")
    return digest_of([code, recipe_digest, names, version_digests, collation.basis])


def draft_collations(
    bridges: Mapping[str, Sequence[Bridge]],
    fingerprints: Mapping[str, str],
    errors: Mapping[str, str],
) -> Draft:
    """All by work. One that failed is tried again by the next run."""
    rows = [
        (work, *bridge[:-1], [link[:3] for link in bridge.links])
        for work, own in bridges.items()
        for bridge in own
    ]
    made = {work: fingerprints[work] for work in bridges} | dict.fromkeys(errors, "")
    part = Part(key="work", fingerprints=made, errors=dict(errors))
    return draft_of(part, {"collation": to_table(rows, COLLATION)})


def last_good_collations(
    store: Store, before: Sequence[Part], after: Sequence[Part], works: Collection[str]
) -> Iterator[Part]:
    """Earlier rows of these works, for the versions that show their last good text."""
    made = {work: one for part in after for work, one in part.succeeded.items()}
    for part in (part for part in before if "collation" in part.sizes):
        if kept := [w for w, one in part.succeeded.items() if w in works and one != made.get(w)]:
            yield only(store, part, kept)
