"""From files and frames to Predictions."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from f1report.options import Options
from f1report.predictions import Origin, Predictions
from f1report.reading.hints import hints
from f1report.reading.inputs import extractions, has_label_sets, labelled, model_parts, refuse_many_models
from f1report.reading.labels.class_names import read_class_names
from f1report.reading.labels.encoding import Encoding
from f1report.reading.pairing import paired_models
from f1report.reading.sources import source, sources
from f1report.text import quoted


def read(inputs: Any, options: Options) -> Predictions:
    given = sources(inputs, options.encoding)
    refuse_many_models(len(given))
    truth = source(options.truth_file, "truth", options.encoding) if options.has_truth_file else None
    index_names = read_class_names(options)
    with ThreadPoolExecutor(1) as pool:
        checksums = {s: pool.submit(s.checksum) for s in (*given, truth) if s}
        found = extractions(given, truth, {*index_names, *index_names.values()}, options)
        origins = tuple(Origin(s.shown_name, s.model, e.size, e.used, checksums[s].result()) for s, e in found.items())
    tables = [extraction.table for extraction in found.values()]
    notes = [f"{quoted(s.shown_name)} {note}" for s, e in found.items() for note in e.table.notes]
    notes += [f"Only rows where {quoted(condition)} were used." for condition in options.where]

    truth_part = found.pop(truth).parts[0] if truth else None
    parts = model_parts({s: found.pop(s).parts for s in given}, truth_part, options, notes)
    multilabel = any(map(has_label_sets, parts.values())) if options.multilabel is None else options.multilabel
    parts = {name: labelled(part, options, multilabel, notes) for name, part in parts.items()}
    encoding = Encoding(parts, tables[0].name, index_names, options, multilabel)
    notes += encoding.notes()
    models = paired_models(encoding.models, options, notes)

    used = {column for origin in origins for columns in origin.columns.values() for column in columns}
    tips = tuple(hints(encoding.task, tables, used, options))
    return Predictions(encoding.task, models, origins, tuple(dict.fromkeys(notes)), tips)
