"""The names of all that the networks read about a bead, each seen from one side.

A weights file stores the names that it was fitted on, so their order here is free. Kernels fill a
record array of one group, by name, and `as_matrix` hands it to a network.
"""

import numpy as np

from aligner.core.encodings import Array


def _group(*names: str) -> np.dtype[np.void]:
    return np.dtype([(name, np.float32) for name in names])


# From the cells' sums alone, for the screen. The other networks read them too.
SUMS = _group(
    "single",  # This side is one sentence.
    "sentences",
    "length",
    "linked_share",  # Of this side's word links, those inside the bead.
    "linked_density",
    "linked_inside",
    "linked_outside",
    "nearest_cosine",  # Of each sentence with its nearest in the bead.
    "behind_rival",
    "least_linked_share",
    "least_linked",
    "pair_level",  # The typical cosine of counterparts in this pair.
)

# A token's coverage is its similarity to its best match in the bead.
COVERAGE = _group(
    "coverage",
    "well_covered",
    "poorly_covered",
    "lost_share",  # What matches outside the bead would add.
    "lead",  # Over matches in the sentences next to the bead.
    "lost",
    "better_before",
    "better_after",
    "clause_before",  # The longest stretch of tokens that the sentence before would cover better.
    "clause_after",
    "head_coverage",
    "tail_coverage",
    "hole",  # The longest stretch that is poorly covered.
    "hole_share",
    "poor_mass",
    "weakest_coverage",
    "weakest_lead",
    "weakest_mass",
    "inner_gap",  # How poorly a sentence between the first and the last is covered.
    "least_needed",  # What the other side's least useful sentence adds.
    "least_needed_share",
    "first_coverage",
    "first_lead",
    "last_coverage",
    "last_lead",
    "excess",  # Over what each token finds in sentences that are not its counterpart.
    "strongest",  # The three tokens with most of that.
    "rare_coverage",
)

WORD_LINKS = _group(
    "link_skew",  # How far words lie later in this side than their partners in the other.
    "link_spread",
    "link_centre",
    "same_tokens",
    "phrase",  # The longest run of tokens whose partners follow each other too.
    "verbatim",
    "linked_before",
    "linked_after",
    "unlinked_head",
    "unlinked_tail",
    "unlinked_head_share",
    "last_link_place",
    "severed",  # The word links that the cheapest cut into two beads would sever.
    "severed_share",
)

SENTENCES = _group(
    "cosine",
    "cosine_over_best",  # Less that of the nearest sentence anywhere.
    "cosine_over_second",
    "cosine_over_background",
    "longer_by_ratio",
    "longer_by_deviations",
    "shortest_length",
    "anchored",  # Its first sentences are each other's nearest, by their place too.
    "repeated",
)

# Letters and punctuation, whose meaning differs between languages.
SURFACE = _group(
    "letters",
    "capitals",
    "digits",
    "commas",
    "inner_stops",
    "stops",
    "lower_start",
    "quote_start",
    "quote_end",
    "ends_full_stop",
    "ends_question",
    "ends_exclamation",
    "ends_pause",
    "runs_on_before",
    "runs_on_after",
    "runs_on_inside",
    "quote_inside",
    "unpunctuated_inside",
    "endings_differ",
)

# From the path that lengths and the pair's own lexicon give. All are 0 where none was learnt.
PATH = _group("path_odds", "lexicon_fit")
LEXICON = _group("lexicon_ratio", "lexicon_ratio_a_piece", "on_path")

_TRAITS = (
    "anchored_share",
    "shared_tokens",
    "one_language",
    "unknown_tokens",
    "fragmented",
    "has_lexicon",
    "length_fit",
    "path_share",
)
PAIR = _group("other_text_short", *_TRAITS)

# What a first pass over the whole pair adds.
CONTEXT = _group(
    "cut_in_region",
    "cut_nearby",
    "usual_coverage",
    "coverage_over_usual",
    "usual_excess",
    "excess_over_usual",
    "coverage_deviations",
    "cosine_over_usual",
    "nearby_excess",
    "usual_length_spread",
    "longer_than_usual",
    "usual_merging",
    "claimed",  # How often the other side's pass uses these sentences.
    "preferred_by_other_side",
    "framed",  # Other beads end where it begins, and begin where it ends.
    "surely_cut_in_region",
    "replaced_in_region",  # Framed sentences that the first pass left unmatched,
    "refuted_in_region",  # and those whose second look showed little in common.
    "usual_deep_cosine",
)

# From the whole encoder's sentence vectors, where a first pass was in doubt.
SECOND_LOOK = _group(
    "reread",
    "deep_cosine",
    "deep_under_level",
    "deep_shortfall",  # Below what a free translation has, in a pair that the encoder can read.
    "translation_shortfall",  # The same across two languages, where retelling is rare.
    "deep_weakest",
    "deep_lead",
)

# Of a matched link and a sentence that might complete it, or have been put into its midst.
GAP = _group(
    "cosine",
    "behind_rival",
    "coverage",
    "coverage_before",  # Of the link's other side, without the sentence.
    "gain",
    "gain_share",
    "gain_density",
    "said_twice",
    "linked_density",
    "linked_share",
    "ratio_before",
    "ratio_after",
    "length",
    "nearness",
    "link_score",
    "unmatched_score",
    "pair_level",
    "sentences",
    "cut_share",  # Of this side, in sentences that are surely unmatched.
    "runs_on",  # From the sentence before it, and into the next.
    "letters",
)

# Of a whole pair.
RELATEDNESS = _group(
    *("shorter_text", "longer_text", "pair_level", "lexicon_fit", *_TRAITS),
    *("expected_links", "expected_share", "surest_link", "sure_links"),
    *("best_deep_cosine", "deep_cosines"),
)


def names(*groups: np.dtype[np.void]) -> tuple[str, ...]:
    return tuple(name for group in groups for name in group.names or ())


def _both_sides(own: tuple[str, ...]) -> tuple[str, ...]:
    return own + tuple(f"their_{name}" for name in own)


_OF_A_BEAD = names(COVERAGE, WORD_LINKS, SENTENCES, SURFACE, LEXICON, PAIR, SUMS, PATH)
# The columns that each network is given.
INPUTS = {
    "screen": _both_sides(names(SUMS, PATH)),
    "first": _both_sides(_OF_A_BEAD),
    "second": _both_sides(_OF_A_BEAD + names(CONTEXT, SECOND_LOOK)),
    "inserted": names(GAP),
    "distant": names(GAP),
    "related": names(RELATEDNESS),
}


def column(name: str) -> int:
    return INPUTS["second"].index(name)


def as_matrix(records: Array) -> Array:
    return records.view(np.float32).reshape(len(records), records.itemsize // 4)


def stack(group: np.dtype[np.void], count: int, /, **columns: Array | float) -> Array:
    """The matrix of one group, from a column or a single value for each of its names."""
    records = np.empty(count, group)
    for name in names(group):
        records[name] = columns[name]
    return as_matrix(records)
