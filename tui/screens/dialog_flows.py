"""The keys that open dialogs: each asks, perhaps reads or writes a file, and hands the result to the session."""

from dataclasses import replace
from functools import partial
from typing import Any

from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.problem import Source
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import SHAPE_SETTINGS
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.files import autosave, exports, loading
from perceptron_tui.tui.files.loading import File, OpenQuestion, UnreadableTable
from perceptron_tui.tui.files.request import Request
from perceptron_tui.tui.screens import options, saving
from perceptron_tui.tui.screens.columns import Columns, ColumnsDialog
from perceptron_tui.tui.screens.data import DataMenu
from perceptron_tui.tui.screens.dialog import Dialog
from perceptron_tui.tui.screens.help import Explanations, HelpDialog
from perceptron_tui.tui.screens.jobs import Jobs
from perceptron_tui.tui.screens.options import Chosen, OptionsDialog, more_options_dialog
from perceptron_tui.tui.screens.trials import TrialsDialog
from perceptron_tui.tui.state.scene import Screen
from perceptron_tui.tui.state.session import Session
from perceptron_tui.tui.terminal.app import TerminalApp


class DialogFlows:
    def __init__(self, app: TerminalApp, session: Session, jobs: Jobs) -> None:
        self._app, self._session, self._jobs = app, session, jobs

    async def help(self) -> None:
        """Play goes on behind it."""
        if key := await self._app.push_screen_wait(HelpDialog()):
            self._app.simulate_key(key)

    async def explain(self) -> None:
        await self._app.push_screen_wait(Explanations(exports.as_text(self._app.screen_lines())))

    async def epoch(self) -> None:
        epoch = await self._jobs.ask(options.epoch_dialog(self._session.run))
        if epoch is not None:
            self._jobs.go_to(epoch)

    async def weights(self) -> None:
        layer, unit = self._session.view.listed_unit(self._session.run)
        if run := await self._jobs.ask(options.weights_dialog(self._session.run, layer, unit)):
            self._session.go(run)

    async def point(self) -> None:
        view = self._session.view
        if view.cursor and (point := await self._jobs.ask(options.point_dialog(self._session.run, view.cursor))):
            view.put_cursor(point)

    async def options(self) -> None:
        await self._change_settings(OptionsDialog(self._session.run))

    async def more_options(self) -> None:
        await self._change_settings(more_options_dialog(self._session.run))

    async def _change_settings(self, dialog: Dialog[Chosen]) -> None:
        if chosen := await self._jobs.ask(dialog):
            self.adopt(*chosen)

    def adopt(self, run: Run, changes: dict[str, Any]) -> None:
        self._session.go(run)
        if not self._session.course:
            self._session.given |= changes

    async def trials(self) -> None:
        if not len(self._session.run.problem.y):
            raise InputError("trials need points; press d to choose some")
        if picked := await self._jobs.ask(TrialsDialog(self._session.run)):
            seed = picked.start.settings.seed
            self._session.tell(f"the trial with seed {seed}: r goes to its start, u back to your run")
            await self._jobs.train(picked.start.slices(picked.limits), lambda: "training the trial")

    # Writing files

    async def save(self) -> None:
        await self._write(saving.saved_run(self._session.run))

    async def export(self) -> None:
        scene = self._session.scene(Screen())
        light = not self._app.current_theme.dark
        if output := await self._jobs.ask(saving.export_menu(scene, self._app.screen_lines(), light)):
            await self._write(output)

    async def _write(self, output: saving.Output) -> None:
        run = self._session.run
        name = output.file_name(run)
        error = ""
        while path := await self._jobs.ask(saving.file_dialog(run, output, name, error)):
            name = str(path)
            error = ""
            if path.exists() and not await self._jobs.ask(saving.ReplaceDialog(path)):
                continue
            try:
                await self._jobs.on_thread("writing", partial(output.write, path))
            except InputError as failure:
                error = str(failure)
            else:
                self._session.tell(f"saved {path}", Ink.STRONG)
                return

    # Opening data

    async def data(self) -> None:
        kept = [(path, autosave.describe(path)) for path in autosave.kept_runs()]
        wanted = await self._jobs.ask(DataMenu(self._session.run, kept))
        if not wanted:
            return
        if not wanted.name:
            self._session.tell(self._session.run.data.note, Ink.FAINT)
        elif wanted.choices is None:
            self._show(await self._open(self._request(wanted.name), None))
        else:
            await self._file(wanted.name, wanted.choices)

    async def _file(self, path: str, choices: Choices) -> None:
        try:
            file = await self._jobs.on_thread("reading", partial(loading.read_file, path, choices=choices))
        except UnreadableTable as error:
            await self.columns(self._request(path, choices), None, error)
            return
        if isinstance(file, Run):
            self._show(file)
            return
        request = self._request(file.path, choices)
        try:
            guess: Run | InputError = await self._open(request, file)
        except InputError as error:
            guess = error
        await self.columns(request, file, guess)

    async def columns(self, request: Request, file: File | None, guess: Run | InputError) -> None:
        """Show what came of the request, and take other choices until they give a run."""
        first = Columns(request.choices)
        columns, error = first, ""
        while chosen := await self._jobs.ask(ColumnsDialog(file, columns, guess, error)):
            columns = chosen
            try:
                unchanged = guess if isinstance(guess, Run) and columns == first else None
                self._show(unchanged or await self._open(_with_columns(request, columns), file))
                return
            except OpenQuestion as question:
                file, guess, error = question.file, question, ""
            except InputError as failure:
                error = str(failure)

    async def _open(self, request: Request, file: File | None) -> Run:
        return await self._jobs.on_thread("reading", partial(loading.open_run, request, file=file))

    def _request(self, name: str, choices: Choices | None = None) -> Request:
        """The user's own settings, never a lesson's, less those that belonged to the old data."""
        own = self._session.own_run
        settings = own.settings
        by_default = {*own.problem.setup.source.defaults, *Source(name).defaults}
        dropped = {"test", *SHAPE_SETTINGS, *Source(name).idle, *(by_default - self._session.given.keys())}
        if isinstance(settings.init, tuple):
            dropped.add("init")
        kept = {setting: value for setting, value in vars(settings).items() if setting not in dropped}
        return Request.of(name, kept, choices=choices)

    def _show(self, run: Run) -> None:
        self._session.leave_lesson()
        self._session.go(run)
        self._session.tell(run.data.note, Ink.FAINT)


def _with_columns(request: Request, columns: Columns) -> Request:
    if columns.test:
        return Request.of(request.data, {**request.given, "test": columns.test}, choices=columns.choices)
    return replace(request, choices=columns.choices)
