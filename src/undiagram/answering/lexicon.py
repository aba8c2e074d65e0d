"""The reasoner's background knowledge: trophic levels and life-cycle stages of common organisms."""

import re
from collections.abc import Iterable

from undiagram.words import phrase, same_word

ABIOTIC, PLANT, HERBIVORE, PREDATOR, TOP_PREDATOR, DECOMPOSER, DETRITUS = 0, 1, 2, 3, 4, 5, 6
SUN = frozenset(("sun", "sunlight", "sunshine", "light", "solar"))
_OF_ORGANISMS = re.compile(
    r"\b(eats?|eaten|food|prey|predators?|extinct|starve|populations?|animals?|organisms?|species|[a-z]+vores?)\b", re.I
)
_GENERAL = ("producer", "consumer", "decomposer", "herbivore", "carnivore", "omnivore", "energy", "animal")


def _table(words_by_value: dict[int, str]) -> dict[str, int]:
    return {phrase(word).key: value for value, words in words_by_value.items() for word in words.split()}


LEVELS = _table(
    {
        ABIOTIC: f"{' '.join(sorted(SUN))} energy water soil nutrient mineral air rain oxygen dioxide heat",
        PLANT: """plant grass tree algae alga phytoplankton seaweed kelp seagrass leaf leaves seed fruit berry flower
            shrub bush moss lichen fern cactus cacti corn wheat rice grain oak pine acorn nut root clover carrot diatom
            vegetation weed willow crop wildflower foliage nectar mangrove sedge reed lily cattail eucalyptus acacia
            bamboo lettuce cabbage sagebrush duckweed pondweed maize wood bark vegetable herb producer""",
        HERBIVORE: """rabbit hare deer mouse rat vole squirrel chipmunk rodent grasshopper cricket caterpillar aphid
            insect butterfly moth bee ant termite locust beetle snail slug zooplankton krill copepod shrimp prawn mussel
            clam oyster limpet urchin cow cattle sheep goat horse zebra giraffe elephant antelope gazelle impala elk
            moose caribou bison buffalo lemming beaver kangaroo tadpole chicken hen pika gopher herbivore""",
        PREDATOR: """frog toad lizard spider bird sparrow robin wren woodpecker shrew mole bat fish cod herring salmon
            trout minnow perch mackerel squid octopus crab lobster starfish penguin gull seagull duck turtle dragonfly
            ladybug ladybird scorpion centipede mantis raccoon skunk weasel snake rattlesnake seal otter tuna""",
        TOP_PREDATOR: """hawk eagle owl falcon osprey kite vulture heron fox wolf coyote jackal hyena dingo lion tiger
            leopard cheetah jaguar cougar lynx bobcat cat bear shark orca whale dolphin crocodile alligator human man
            people person""",
        DECOMPOSER: "bacteria fungi fungus mushroom mould mold microbe microorganism earthworm worm decomposer",
        DETRITUS: "detritus dead litter waste carrion dung humus remains decay debris compost",
    }
)
STAGES = _table(
    {
        0: "egg seed spore spawn frogspawn zygote",
        1: "embryo germination sprout hatchling alevin",
        2: "larva larvae larval caterpillar maggot grub tadpole nymph seedling chick fry baby",
        3: "pupa pupae pupal chrysalis cocoon froglet juvenile sapling young",
        4: "adult butterfly moth frog imago mature",
    }
)


def _looked_up(name: str, table: dict[str, int]) -> int | None:
    """The last word decides, as in "grass snake"."""
    words = phrase(name).words[::-1]
    known = next((word for word in words if word in table), None)
    known = known or next((key for word in words[:1] for key in table if len(key) > 4 and same_word(word, key)), None)
    return table[known] if known else None


def level_of(name: str) -> int | None:
    return DETRITUS if {"dead", "decaying"} & set(phrase(name).words) else _looked_up(name, LEVELS)


def stage_of(name: str) -> int | None:
    return _looked_up(name, STAGES)


def is_food_web(names: Iterable[str], question: str) -> bool:
    """Whether a third of the names, and at least two, are of known organisms, or the question speaks of organisms."""
    names = list(names)
    if _OF_ORGANISMS.search(question) and not any(map(_OF_ORGANISMS.search, names)):
        return True
    levels = [level_of(name) for name in names if name]
    return sum(level is not None and PLANT <= level <= DECOMPOSER for level in levels) >= max(2, len(levels) / 3)


def is_generic_name(name: str) -> bool:
    words = phrase(name).words
    return not words or words[-1] in _GENERAL
