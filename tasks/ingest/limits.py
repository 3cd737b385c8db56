"""Input past these is refused."""

LINE_CHARACTERS = 10_000_000
NAME_CHARACTERS = 1000
NESTING = 32
UNPACKED_BYTES = 16 * 2**30
# Text packs about 5 to 1, and a very repetitive corpus 100 to 1. Judged once this much has been unpacked.
UNPACK_RATIO, UNPACK_RATIO_FROM = 250, 64 * 2**20
