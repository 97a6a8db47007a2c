"""Makes a test of each case under `voicerig_cases`, and gives the fixtures that start and call a bot."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Protocol

import pytest

from ._bot import Bot
from ._program import Argument, Error, query
from ._run import Run, run

_LISTED = pytest.StashKey[dict[Path, list[str]]]()


class StartBot(Protocol):
    def __call__(
        self,
        command: Sequence[Argument],
        *,
        ready_text: str | None = None,
        port: int | None = None,
        timeout_s: float = 120,
        env: Mapping[str, str] | None = None,
    ) -> Bot: ...


class RunCases(Protocol):
    def __call__(self, cases: Argument, *options: Argument) -> Run: ...


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("voicerig")
    group.addoption("--voicerig-target", metavar="TARGET", help="the bot: `demo`, a URL, or a name from voicerig.toml")
    group.addoption("--voicerig-out", metavar="DIR", help="where runs are kept (default: pytest's temporary folder)")
    parser.addini("voicerig_cases", "case files, or folders of them", type="paths")
    parser.addini("voicerig_target", "the default of --voicerig-target")
    parser.addini("voicerig_filter", "which cases are tests, such as --tier smoke", type="args")
    parser.addini("voicerig_options", "further arguments of `voicerig run`, such as --repeat 3", type="args")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "voicerig: a case that voicerig plays to the bot")
    is_plain = config.args_source != config.ArgsSource.ARGS and config.invocation_params.dir == config.rootpath
    for path in _case_paths(config):
        if not path.exists():
            raise pytest.UsageError(f"voicerig_cases: {path} does not exist")
        # Or a plain `pytest` would pass without the cases that lie outside its `testpaths`.
        if is_plain and not _is_within(path, config.args):
            config.args.append(str(path))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() in (".yaml", ".yml") and _is_within(file_path, _case_paths(parent.config)):
        return CaseFile.from_parent(parent, path=file_path)
    return None


def _case_paths(config: pytest.Config) -> list[Path]:
    paths: list[Path] = config.getini("voicerig_cases")
    return paths or ([config.rootpath / "cases"] if config.getoption("voicerig_target") else [])


def _is_within(path: Path, folders: Sequence[Argument]) -> bool:
    # A case may be a link to a file elsewhere.
    places = (path.resolve(), path.parent.resolve() / path.name)
    return any(place.is_relative_to(Path(folder).resolve()) for place in places for folder in folders)


class CaseFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        for case in self._listed().get(self.path.resolve(), []):
            test = CaseTest.from_parent(self, name=case, callobj=_play)
            test.add_marker("voicerig")
            yield test

    def _listed(self) -> dict[Path, list[str]]:
        """The ids in each file. The program reads all files together, so a mistake is reported once."""
        config = self.config
        if _LISTED not in config.stash:
            listed = config.stash[_LISTED] = {}
            try:
                cases = query("check", *config.getini("voicerig_filter"), *_case_paths(config), cwd=config.rootpath)
            except Error as error:
                raise self.CollectError(str(error)) from None
            for case in cases:
                listed.setdefault(Path(case["file"]).resolve(), []).append(case["case"]["id"])
        return config.stash[_LISTED]


class CaseTest(pytest.Function):
    """A function, since only those get fixtures."""

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


def _play(request: pytest.FixtureRequest, voicerig_run: RunCases) -> None:
    try:
        played = voicerig_run(request.path, f"--id={request.node.name}")
    except Error as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    if not played:
        pytest.fail(str(played), pytrace=False)
    if any(case["excused"] for case in played.results["cases"]):
        pytest.xfail(f"a known failure; see {played.report}")


@pytest.fixture(scope="session")
def voicerig_target(pytestconfig: pytest.Config) -> str:
    """The bot that cases are played to. Override it in conftest.py to start your own with `start_bot`."""
    target: str = pytestconfig.getoption("voicerig_target") or pytestconfig.getini("voicerig_target")
    if not target:
        pytest.fail("name the bot with --voicerig-target, or define the fixture `voicerig_target`", pytrace=False)
    return target


@pytest.fixture(scope="session")
def voicerig_out(pytestconfig: pytest.Config, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The folder that holds each test's run, and each bot's log."""
    chosen = pytestconfig.getoption("voicerig_out")
    return pytestconfig.invocation_params.dir / chosen if chosen else tmp_path_factory.mktemp("voicerig")


@pytest.fixture(scope="session")
def start_bot(pytestconfig: pytest.Config, voicerig_out: Path) -> Iterator[StartBot]:
    """Starts a `voicerig.Bot` in the project's root, and stops it after the last test."""

    def start(
        command: Sequence[Argument],
        *,
        ready_text: str | None = None,
        port: int | None = None,
        timeout_s: float = 120,
        env: Mapping[str, str] | None = None,
    ) -> Bot:
        __tracebackhide__ = True
        log, root = _new_folder(voicerig_out, "bot") / "bot.log", pytestconfig.rootpath
        bot = Bot(command, log=log, ready_text=ready_text, port=port, timeout_s=timeout_s, cwd=root, env=env)
        return bots.enter_context(bot)

    with ExitStack() as bots:
        yield start


@pytest.fixture
def voicerig_run(request: pytest.FixtureRequest, voicerig_out: Path) -> RunCases:
    """Plays a case file or folder to the bot, and gives the `voicerig.Run`."""
    config = request.config
    # The command line wins over a fixture, whose bot is then not started.
    target = config.getoption("voicerig_target") or request.getfixturevalue("voicerig_target")

    def run_cases(cases: Argument, *options: Argument) -> Run:
        __tracebackhide__ = True
        out = _new_folder(voicerig_out, request.node.name)
        every_option = [*config.getini("voicerig_options"), *options]
        played = run(cases, target=target, out=out, options=every_option, cwd=config.rootpath)
        request.node.user_properties.append(("voicerig_report", str(played.report)))
        return played

    return run_cases


def _new_folder(parent: Path, name: str) -> Path:
    """Numbered where the name is taken, so that no recording is replaced."""
    stem = re.sub(r"[^\w-]+", "-", name)[:60]
    numbers = itertools.count(2)
    folder = parent / stem
    while True:
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            folder = parent / f"{stem}_{next(numbers)}"
        else:
            return folder
