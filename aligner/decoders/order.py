"""Which of many correspondences keep their order."""

from collections.abc import Sequence


def heaviest_chain(places: Sequence[int], weights: Sequence[float]) -> list[int]:
    """Indices of the strictly rising run of `places` with most weight, by a Fenwick tree."""
    size = max(places, default=0) + 2
    best = (0.0, -1)
    tree = [best] * size
    previous = []
    for index, (place, weight) in enumerate(zip(places, weights, strict=True)):
        before, node = (0.0, -1), place
        while node:
            if tree[node] > before:
                before = tree[node]
            node &= node - 1
        entry = (before[0] + weight, index)
        previous.append(before[1])
        best = max(best, entry)
        node = place + 1
        while node < size and entry > tree[node]:
            tree[node] = entry
            node += node & -node
    chain, index = [], best[1]
    while index >= 0:
        chain.append(index)
        index = previous[index]
    return chain[::-1]
