"""Treebanks that Universal Dependencies renamed between releases. Light to import."""

RENAMED = {
    "French-Spoken": "French-Rhapsodie",
    "Old_French-SRCMF": "Old_French-PROFITEROLE",
    "Old_Russian-RNC": "Old_East_Slavic-RNC",
    "Old_Russian-TOROT": "Old_East_Slavic-TOROT",
}


def latest_name(treebank: str) -> str:
    return RENAMED.get(treebank, treebank)
