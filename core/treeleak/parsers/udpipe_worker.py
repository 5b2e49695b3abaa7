"""The process that `UDPipeParser` starts: train UDPipe, then parse one file."""

import sys
from pathlib import Path

from ufal import udpipe

SKIPPED = udpipe.Trainer.NONE


def read_sentences(conllu: str) -> udpipe.Sentences:
    reader = udpipe.InputFormat.newConlluInputFormat()
    reader.setText(conllu)
    sentences, sentence, error = udpipe.Sentences(), udpipe.Sentence(), udpipe.ProcessingError()
    while reader.nextSentence(sentence, error):
        sentences.append(sentence)
    _stop_on(error)
    return sentences


def train_model(
    train: str, dev: str, tokenizer: str, tagger: str, parser: str, file: Path
) -> udpipe.Model:
    """Train on CoNLL-U text. UDPipe loads models only from a file, so one is written."""
    error = udpipe.ProcessingError()
    data = read_sentences(train), read_sentences(dev)
    model = udpipe.Trainer.train("morphodita_parsito", *data, tokenizer, tagger, parser, error)
    _stop_on(error)
    file.write_bytes(model)
    return udpipe.Model.load(str(file))


def annotate(model: udpipe.Model, test: str, tokenize: bool, tag: bool) -> str:
    default, error = udpipe.Pipeline.DEFAULT, udpipe.ProcessingError()
    source = "tokenize" if tokenize else "conllu"
    pipeline = udpipe.Pipeline(model, source, default if tag else SKIPPED, default, "conllu")
    parsed: str = pipeline.process(test, error)
    _stop_on(error)
    return parsed


def _stop_on(error: udpipe.ProcessingError) -> None:
    if error.occurred():
        sys.exit(error.message)


def main() -> None:
    *inputs, output = map(Path, sys.argv[1:5])
    tokenizer, tagger, parser = sys.argv[5:]
    train, dev, test = (file.read_text(encoding="utf-8") for file in inputs)
    model = train_model(train, dev, tokenizer, tagger, parser, output.with_suffix(".udpipe"))
    parsed = annotate(model, test, tokenize=tokenizer != SKIPPED, tag=tagger != SKIPPED)
    output.write_bytes(parsed.encode())


if __name__ == "__main__":
    main()
