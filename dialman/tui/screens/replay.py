"""Stepping through a log, and playing on from any point of it."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from dialman.acts import MOST_ACTS_IN_A_TURN
from dialman.corpus.format import Seat
from dialman.runtime.plain_words import paraphrased
from dialman.runtime.replay import open_log
from dialman.runtime.resuming import Sequel, resume, take_over
from dialman.tui import panels
from dialman.tui.lines import MUTED, WARNING, Lines, heading, labelled, paragraph, spaced
from dialman.tui.screens.base import Play
from dialman.tui.screens.dialogs import Ask
from dialman.tui.screens.dialogue import DialogueScreen
from dialman.tui.tape import Tape
from dialman.tui.widgets.scrubber import Scrubber

NO_STATE = "This file has no scenario, so it has a transcript and no state."


class ReplayScreen(DialogueScreen):
    HELP = (
        "Step through a logged dialogue act by act, with the state and the Q-values at each. "
        "Taking over plays the shown turn again, or goes on after it where it is your partner's, into a new log."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "act(-1)", show=False),
        Binding("right,space", "act(1)", "Act", key_display="←→", tooltip="Go forward one act, or back"),
        Binding("up", "turn(-1)", show=False),
        Binding("down", "turn(1)", "Turn", key_display="↑↓", tooltip="Go forward one turn, or back"),
        Binding("home", "act(-1000000000)", "Start", show=False, tooltip="Go to the first act"),
        Binding("end", "act(1000000000)", "End", show=False, tooltip="Go to the last act"),
        Binding(
            "left_square_bracket",
            "dialogue(-1)",
            "Previous dialogue",
            show=False,
            tooltip="Open the file's previous dialogue",
        ),
        Binding(
            "right_square_bracket",
            "dialogue(1)",
            "Next dialogue",
            show=False,
            tooltip="Open the file's next dialogue",
        ),
        Binding(
            "r,ctrl+r", "review", "Review", tooltip="Judge each move, and see what was left on the table"
        ),
        Binding("t", "take_over", "Take over", tooltip="Play on from here, into a new log"),
        Binding("c", "resume", "Resume", tooltip="Go on with this unfinished dialogue"),
        Binding("p", "compare", "Compare", tooltip="See where another policy would differ"),
        Binding("d", "difference", "Differs", tooltip="Go to the next act where the other policy differs"),
        Binding("f5", "acts", "Acts", show=False, tooltip="Show each turn's speech acts, or plain words"),
        Binding("q", "leave", show=False),
    ]

    def __init__(
        self, tape: Tape, *, live: bool = False, logging: bool = True, shows_acts: bool = True
    ) -> None:
        """A `live` dialogue is still open on a screen below, so it cannot be resumed from here."""
        super().__init__(())
        self.tape, self._live, self._logging = tape, live, logging
        self._scrubber, self._shows_acts = Scrubber(), shows_acts

    def controls(self) -> ComposeResult:
        yield self._scrubber

    @property
    def _seats(self) -> dict[str, Seat]:
        return self.tape.transcript.start.seats

    @property
    def _side(self) -> int:
        """Whose view to show: a person's, where there was one."""
        people = self.tape.viewer.people
        return self.transcript.roles.index(people[0]) if people else 1

    def on_mount(self) -> None:
        self._load(self.tape)
        for note in self.tape.log.notes:
            self.tell(note)

    def _load(self, tape: Tape | None) -> None:
        if tape is None:
            return
        self.tape, scenario = tape, tape.log.scenario
        spoken = dict.fromkeys(turn.role for turn in tape.transcript.turns)
        self.transcript.roles = list(scenario.roles if scenario else spoken)
        seats = [f"{role}: {tape.viewer.name(role)}" for role in self._seats]
        self.title_bar.show(
            f"Replay: {scenario.title if scenario else tape.log.path.name}", " · ".join(seats)
        )
        self.transcript.begin(lambda width: [])
        self.briefing_page.redraw()
        self.refresh_bindings()
        self._show()

    def _show(self) -> None:
        tape = self.tape
        self.transcript.use_words(None if self._shows_acts else self._words)
        self.transcript.show_turns(tape.turns(), self._ending)
        self.transcript.follow()
        self.sidebar.redraw()
        place = f"turn {tape.step.turn + 1} of {len(tape.transcript.turns)}"
        if len(tape.log.dialogues) > 1:
            place = f"dialogue {tape.number + 1} of {len(tape.log.dialogues)} ([ and ]) · {place}"
        if tape.policy:
            place += f" · {len(tape.differences)} differ"
        self._scrubber.show(tape.position, len(tape.steps), tape.differences.keys(), place)

    def _words(self, acts: Sequence[str]) -> str:
        scenario = self.tape.log.scenario
        return paraphrased(scenario, acts) if scenario else "; ".join(acts)

    def action_acts(self) -> None:
        self._shows_acts = not self._shows_acts
        self._show()

    def _ending(self, width: int) -> Lines:
        tape, lines = self.tape, []
        if tape.policy and (found := tape.differences.get(tape.position)):
            instead = f"≠ {tape.policy.name} would have said ‹{'; '.join(found.instead)}› instead."
            lines = paragraph(instead, width, WARNING)
        elif tape.step.implicit and not tape.at_end:
            lines = paragraph(f"{tape.step.role} ends the turn ‹{tape.step.act}›", width, MUTED)
        if not tape.at_end:
            return lines
        if tape.transcript.end and tape.dialogue:
            return spaced(lines, panels.result(tape.dialogue, tape.viewer, width))
        note = "Unfinished. Press c to resume it." if self.check_action("resume", ()) else "That is all."
        return spaced(lines, paragraph(note, width, MUTED))

    def briefing(self, width: int) -> Lines:
        first = self.tape.steps[0].before
        return paragraph(self.tape.viewer.briefing(first, self._side) if first else NO_STATE, width)

    def _decisions(self, width: int, most_moves: int | None) -> list[Lines]:
        tape, step = self.tape, self.tape.step
        # While a person speaks, the grounds of the policy's last move stay in view.
        recent = reversed(tape.steps[max(tape.position - MOST_ACTS_IN_A_TURN, 0) : tape.position + 1])
        last = next((each for each in recent if each.decision), step)
        sections = panels.decision(last.role, last.decision, width, most_moves) if last.decision else []
        if (
            tape.policy
            and step.before
            and step.role == tape.policy.role
            and tape.viewer.may_advise(step.role)
        ):
            other = panels.decision(tape.policy.name, tape.policy.decide(step.before)[1], width, most_moves)
            return [other[0], *sections] if step.decision else other
        return sections

    def sections(self, width: int, most_moves: int | None) -> list[Lines]:
        dialogue = self.tape.dialogue
        if dialogue is None:
            people = self.tape.transcript.start.participants.items()
            about = [
                panels.section(role, [(k, str(v)) for k, v in known.items()], width) for role, known in people
            ]
            deal = (
                [heading("Deal", width), *labelled(terms.items(), width)]
                if (terms := self.tape.transcript.deal)
                else []
            )
            return [paragraph(NO_STATE, width, MUTED), *about, deal]
        viewer = self.tape.viewer
        offers = None if self._shows_acts else viewer.offers(dialogue, self._side)
        return [
            panels.offer_table("On the table", offers, width)
            if offers
            else panels.section("On the table", viewer.facts(dialogue, self._side), width),
            *self._decisions(width, most_moves),
            *panels.minds(viewer, dialogue, width),
            panels.withheld(viewer, width),
        ]

    def mind_sections(self, width: int) -> list[Lines]:
        return self.sections(width, None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        tape = self.tape
        playable = tape.dialogue is not None
        possible = {
            "review": playable and any(map(tape.viewer.sees_points, self._seats)),
            "take_over": playable,
            "compare": playable,
            "resume": playable
            and not (self._live or tape.transcript.end)
            and tape.transcript is tape.log.dialogues[-1],
            "difference": bool(tape.differences),
            "dialogue": len(tape.log.dialogues) > 1,
        }
        return possible[action] if action in possible else super().check_action(action, parameters)

    def on_scrubber_sought(self, sought: Scrubber.Sought) -> None:
        self.action_act(sought.position - self.tape.position)

    def action_act(self, step: int) -> None:
        self.tape.go(self.tape.position + step)
        self._show()

    def action_turn(self, step: int) -> None:
        self._go_to_turn(self.tape.step.turn + step)

    def _go_to_turn(self, turn: int | None) -> None:
        if turn is not None:
            self.tape.go_to_turn(turn)
            self._show()

    def action_difference(self) -> None:
        places, here = list(self.tape.differences), self.tape.position
        self.action_act(next((place for place in places if place > here), places[0]) - here)

    def action_dialogue(self, direction: int) -> None:
        with self.reporting():
            if (number := self.tape.neighbour(direction)) is not None:
                self._load(Tape(self.tape.log, number, self.tape.policy))

    def action_compare(self) -> None:
        from dialman.policy.file import load_policy

        tape = self.tape

        def compared(name: str) -> Tape:
            other = Tape(tape.log, tape.number, policy := load_policy(name))
            tape.viewer.check_seat(policy.role)
            return other

        assert tape.log.scenario
        usual = f"{tape.log.scenario.name}-{self.transcript.roles[self._side]}"
        self.app.push_screen(
            Ask("Compare", "Which policy? Give its name or its path.", compared, usual), self._load
        )

    def action_review(self) -> None:
        from dialman.review.case import Case
        from dialman.tui.screens.review import ReviewScreen

        with self.reporting():
            review = ReviewScreen(Case.from_log(self.tape.log, self.tape.number))
            self.app.push_screen(review, self._go_to_turn)

    def action_take_over(self) -> None:
        tape, step = self.tape, self.tape.step
        again = step.role in tape.viewer.people or not tape.viewer.people
        keep = min(step.turn + (not again), len(tape.transcript.turns) - bool(tape.transcript.end))
        work = partial(take_over, tape.log, tape.number, keep)
        self.post_message(Play(lambda report: work(Sequel(to=self._logging, progress=report))))

    def action_resume(self) -> None:
        # Read again, since an earlier resuming will have added to the file.
        path = self.tape.log.path
        self.post_message(Play(lambda report: resume(open_log(path), Sequel(progress=report))))

    def action_leave(self) -> None:
        if self.check_action("back", ()):
            self.dismiss()
        else:
            self.app.exit()
