"""Hints during a dialogue, and its review and debrief afterwards.

    case = Case.of(session)                      # or Case.from_log(log, number), then .until(turns)
    hint = coach.quick_hint(case)                # well under a second
    if hint.provisional:
        hint = background.hint(case).result()    # a Future, worked out in a second process
    review = background.review(case).result()
    debrief = case.debrief()                     # at once; None until the end, and without packages

`results` and `debrief` hold the types, `report` the wording, `text` its plain layout and `charts` the plots.
"""
