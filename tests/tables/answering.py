"""Answering the reader's question, as the page's buttons do."""

from bayesviz.work import Brought


def brought(work):
    return work.study.brought[work.study.source]


def answer(work, words):
    entry = brought(work).entry
    [chosen] = [answer for answer in entry.question.answers if words in answer.label]
    work.give(work.study.source, Brought(entry.answered(chosen)))
    return work
