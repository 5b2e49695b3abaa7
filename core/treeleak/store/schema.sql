-- Format 1. Leakage is a fraction, a score is a percentage, and NULL means undefined or unknown.

CREATE TABLE treebanks (
    release VARCHAR NOT NULL,  -- text: 2.10 is not 2.1
    treebank VARCHAR NOT NULL,
    code VARCHAR NOT NULL,
    fingerprint VARCHAR NOT NULL,  -- of all its sentences
    train_sentences INTEGER NOT NULL,
    train_words INTEGER NOT NULL,
    dev_sentences INTEGER NOT NULL,
    dev_words INTEGER NOT NULL,
    test_sentences INTEGER NOT NULL,
    test_words INTEGER NOT NULL,
    mean_test_length DOUBLE,
    mean_dependency_length DOUBLE,
    unseen_word_rate DOUBLE,
    edge_length_distance DOUBLE,
    dug DOUBLE,
    uug DOUBLE,
    focused_dug DOUBLE,
    labelled DOUBLE,
    verbatim DOUBLE,
    subtree DOUBLE
);

-- Two sentences match when the hashes of their forms are equal.
CREATE TABLE sentences (
    release VARCHAR NOT NULL,
    treebank VARCHAR NOT NULL,
    part VARCHAR NOT NULL,  -- train, dev or test
    position INTEGER NOT NULL,  -- from 0, in its part
    length SMALLINT NOT NULL,
    dug UBIGINT NOT NULL,
    uug UBIGINT NOT NULL,
    labelled UBIGINT NOT NULL,
    verbatim UBIGINT  -- NULL where the words are masked
);

-- Derived at write time: how many training sentences share each test sentence's form.
CREATE TABLE test_sentences (
    release VARCHAR NOT NULL,
    treebank VARCHAR NOT NULL,
    position INTEGER NOT NULL,
    length SMALLINT NOT NULL,
    dug_seen INTEGER NOT NULL,
    uug_seen INTEGER NOT NULL,
    labelled_seen INTEGER NOT NULL,
    verbatim_seen INTEGER,
    subtree_leaked SMALLINT NOT NULL  -- words whose subtree occurs in training
);

-- How many test words have a subtree that `seen` training sentences hold.
CREATE TABLE subtree_counts (
    release VARCHAR NOT NULL,
    treebank VARCHAR NOT NULL,
    seen INTEGER NOT NULL,
    words INTEGER NOT NULL
);

-- The commonest shapes of each length, each with the heads of one sentence that has it.
CREATE TABLE shapes (
    release VARCHAR NOT NULL,
    treebank VARCHAR NOT NULL,
    length SMALLINT NOT NULL,
    heads SMALLINT[] NOT NULL,
    train_count INTEGER NOT NULL,
    test_count INTEGER NOT NULL
);

-- One parser output or one imported score, with the measures of its own split.
CREATE TABLE runs (
    run_id BIGINT NOT NULL,  -- a hash of the signature
    signature VARCHAR NOT NULL,
    origin VARCHAR NOT NULL,  -- run or imported
    system VARCHAR NOT NULL,
    version VARCHAR NOT NULL,
    options VARCHAR NOT NULL,
    mode VARCHAR NOT NULL,  -- gold_morph, gold_tok or raw
    release VARCHAR NOT NULL,
    treebank VARCHAR NOT NULL,
    fingerprint VARCHAR NOT NULL,  -- of the treebank at the time; empty for a bare score
    design VARCHAR NOT NULL,  -- variance, controlled, randomised or imported
    role VARCHAR NOT NULL,  -- within the design: reference, repeat, seed, split, ...
    split VARCHAR NOT NULL,  -- standard, random, grouped, ...
    split_seed BIGINT,
    seed BIGINT,
    varied VARCHAR NOT NULL,  -- what the seed really changes in this parser
    settings VARCHAR NOT NULL,  -- the design's settings, as JSON
    cpu_seconds DOUBLE,
    train_sentences INTEGER,
    train_words INTEGER,
    test_sentences INTEGER,
    test_words INTEGER,
    mean_test_length DOUBLE,
    mean_dependency_length DOUBLE,
    unseen_word_rate DOUBLE,
    edge_length_distance DOUBLE,
    dug DOUBLE,
    uug DOUBLE,
    focused_dug DOUBLE,
    labelled DOUBLE,
    verbatim DOUBLE,
    subtree DOUBLE
);

-- F1 for each metric that the system really predicted. A bare score has no counts.
CREATE TABLE run_scores (
    run_id BIGINT NOT NULL,
    metric VARCHAR NOT NULL,
    value DOUBLE NOT NULL,
    correct INTEGER,
    gold INTEGER,
    predicted INTEGER
);

-- One row for each run and gold test sentence. Leakage is against that run's training set.
CREATE TABLE sentence_scores (
    run_id BIGINT NOT NULL,
    position INTEGER NOT NULL,  -- from 0, in the run's test file
    test_set INTEGER NOT NULL,  -- 0, unless the design has several for one training
    words SMALLINT NOT NULL,
    predicted_words INTEGER NOT NULL,
    exact BOOLEAN NOT NULL,  -- the system found this sentence and its words
    upos SMALLINT NOT NULL,  -- correct words
    uas SMALLINT NOT NULL,
    las SMALLINT NOT NULL,
    dug_seen INTEGER,  -- training sentences of the same shape
    uug_leaked BOOLEAN,
    labelled_leaked BOOLEAN,
    verbatim_leaked BOOLEAN
);

CREATE TABLE sources (
    source VARCHAR NOT NULL,
    citation VARCHAR NOT NULL,
    licence VARCHAR NOT NULL
);

CREATE TABLE published_scores (
    source VARCHAR NOT NULL,
    system VARCHAR NOT NULL,
    release VARCHAR NOT NULL,
    treebank VARCHAR NOT NULL,
    mode VARCHAR NOT NULL,
    metric VARCHAR NOT NULL,
    value DOUBLE NOT NULL,
    pooled_training BOOLEAN NOT NULL  -- the model was trained on several treebanks
);

-- Sizes and measures that others published, in their order.
CREATE TABLE published_measures (
    source VARCHAR NOT NULL,  -- sogaard2020 or treebank-stats
    position INTEGER NOT NULL,
    release VARCHAR NOT NULL,
    treebank VARCHAR NOT NULL,
    train_sentences INTEGER,
    train_words INTEGER,
    test_sentences INTEGER,
    test_words INTEGER,
    mean_test_length DOUBLE,
    mean_dependency_length DOUBLE,
    dug DOUBLE,
    uug DOUBLE
);
