"""The input limits that docs/limits.md states."""

MIB = 2**20

SOURCE_BYTES = 16 * MIB  # also a saved tool list
ARTIFACT_BYTES = 4 * MIB
COVERAGE_BYTES = 256 * MIB
DATA_DEPTH = 128  # JSON and YAML
SYNTAX_DEPTH = 1_000
TOOLS_A_SERVER = 10_000
COMPUTED_STRING = MIB
PARSE_SECONDS = 5.0  # of CPU, for one file
