"""Hints during a dialogue, and its review and debrief afterwards.

    case = Case.of(session)                      # or Case.from_log(log, number), then .until(turns)
    hint = coach.quick_hint(case)                # well under a second
    if hint.provisional:
        hint = background.hint(case).result()    # a Future, worked out in a second process
    look = first_look(case)                      # at once: the coach's words, and the debrief
    review = background.review(case).result()    # the same, with each move's cost

`results` and `debrief` hold the types, `opening` and `report` the wording, and `text`, `html` and `charts` the layout.
"""
