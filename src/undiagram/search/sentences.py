"""A query as a vector."""

from undiagram.search import query_words
from undiagram.search.query_appearance import appearance
from undiagram.search.query_links import links
from undiagram.search.query_relations import relation
from undiagram.search.space import Vector, words_of

_LINK_NAME_WEIGHT = 0.3  # the weight of its names, so that a diagram with the link beats one with only those
_VOCABULARY_WEIGHT = 0.4  # a word of the vocabulary may still be on the picture: "network", "red fox"


def embed_sentence(text: str) -> Vector:
    if named := relation(text):
        return named
    words, vector = query_words.split(text), Vector()
    linked, seen = list(links(words)), list(appearance(words))
    for axis, weight in (*linked, *seen):
        vector[axis] = vector.get(axis, 0) + weight
    content_words = [word for word in words if not word.is_a("small", "boundary", "from", "to", *query_words.SIGNS)]
    for word in content_words or words:
        weight = (_LINK_NAME_WEIGHT if linked else 1) * (
            1 if not word.tags else _VOCABULARY_WEIGHT / 4 if linked or seen else _VOCABULARY_WEIGHT
        )
        vector |= {("word", each): weight for each in words_of(word.text)}
    return vector
