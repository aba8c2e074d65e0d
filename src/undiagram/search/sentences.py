"""A query as a vector."""

from undiagram.search import query_words
from undiagram.search.query_links import links
from undiagram.search.query_looks import looks
from undiagram.search.space import Vector, words_of

_BESIDE_A_LINK = 0.3  # the weight of its names, so that a diagram with the link beats one with only those
_KNOWN = 0.4  # a word of the vocabulary may still be on the picture: "network", "red fox"


def embed_sentence(text: str) -> Vector:
    words, vector = query_words.split(text), Vector()
    linked, seen = list(links(words)), list(looks(words))
    for axis, weight in (*linked, *seen):
        vector[axis] = vector.get(axis, 0) + weight
    telling = [word for word in words if not word.is_a("small", "boundary", "from", "to", *query_words.SIGNS)]
    for word in telling or words:
        weight = (_BESIDE_A_LINK if linked else 1) * (1 if not word.tags else _KNOWN / 4 if linked or seen else _KNOWN)
        vector |= {("word", each): weight for each in words_of(word.text)}
    return vector
