"""Kinds of English word that surround software names. No list here may hold the name of a program or a maker."""

import functools
import math


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTION = _words("""
    a about after all also although an and any are as at based be because been before being both but by called can
    could did do does each eg either employed employing etc except for from had has have here however ie if implemented
    in including into is it its like may named namely not of on only onto or other our over same since so some such
    than that the their then there these they this those through thus to under until use used uses using utilized
    utilizing versus via vs was we were when where whereas which while will with within without would
""")

# Say that the name beside them is software, and nothing else.
FILLER = _words("""
    software softwares program programs programme programmes package packages freeware script scripts code codes
    version versions ver release language programming
""")

# Often follow a name, and sometimes belong to it.
GENERIC = _words("""
    algorithm analysis api app application applications browser calculator client command computer database
    environment framework function functions interface library libraries method model module modules online operating
    pipeline platform plugin plugins project routine routines server service statistical statistic statistics suite
    system systems tool toolbox toolkit tools utility web webserver website workflow
""")

EDITION = _words("""
    advanced basic classic community desktop edition enterprise express home ic lite mp office pc plus premium pro
    professional se standard student ultimate x64 x86 xp
""")

# "R package x": what stands before one of these is the host, and what follows is the name.
HOSTING = _words("package packages library libraries module modules toolbox plugin plugins extension function macro")

# What is left of a ™ or a version mark once it is glued to the name.
MARKS = _words("tm v ver version")

VAGUE = (
    FUNCTION
    | FILLER
    | GENERIC
    | _words("custom customized customised house inhouse own new present proposed source them")
)

ORGANISATION = (
    FUNCTION
    | FILLER
    | _words("""
    ab ag al analytics association bv center centre co college company computing consortium core corp corporation
    department development et foundation gmbh group inc incorporated institut institute institutes international lab
    laboratories laboratory labs limited llc lp ltd national project pty research sa school sciences scientific soft
    solutions systems team tech technologies technology uk universitat universite university us usa
""")
)


@functools.cache
def _frequencies() -> dict[str, float]:
    import wordfreq

    return wordfreq.get_frequency_dict("en", "large")


def zipf(word: str) -> float:
    """log10 of a word's uses in a billion words of English: 0 if unknown, about 2 for a famous program."""
    frequency = _frequencies().get(word.lower())
    return math.log10(frequency) + 9 if frequency else 0.0


def commonness(word: str) -> float:
    """0 for a coinage, up to 2.5 for an everyday word."""
    return min(max(zipf(word) - 2.5, 0), 2.5)


def is_ordinary(word: str) -> bool:
    return zipf(word) >= 3
