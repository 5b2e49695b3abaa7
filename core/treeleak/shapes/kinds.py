"""The names of what is measured on a split. Light to import: pages use it."""

FOCUS = (9, 14)  # the lengths at which Anderson et al. found DUG to vary

SENTENCE_KINDS = ("dug", "uug", "labelled", "verbatim")  # one form for each sentence

KINDS = {
    "dug": "DUG",
    "uug": "UUG",
    "focused_dug": "Focused DUG",
    "labelled": "Labelled",
    "verbatim": "Verbatim",
    "subtree": "Subtree",
}

MEANINGS = {
    "dug": "the same tree, ignoring words, labels and word order",
    "uug": "the same graph, ignoring edge direction too",
    "focused_dug": "the same tree, among sentences of {} to {} words".format(*FOCUS),
    "labelled": "the same tree with the same relation labels",
    "verbatim": "the same words",
    "subtree": "the same relations from a word to its head and children, counted by word",
}

COVARIATES = {
    "train_sentences": "Training sentences",
    "train_words": "Training words",
    "mean_test_length": "Mean test length (words)",
    "mean_dependency_length": "Mean dependency length (words)",
    "unseen_word_rate": "Unseen-word rate",
    "edge_length_distance": "Edge-length distance, train to test",
}
