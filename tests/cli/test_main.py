import pkgutil

from typer.main import get_command

from reticent.cli import commands
from reticent.cli.main import build


def test_every_file_of_commands_is_in_a_group_and_explains_each_of_its_parameters():
    built = get_command(build()).commands
    assert set(built) == {module.name for module in pkgutil.iter_modules(commands.__path__)}
    assert [(name, one.name) for name in built for one in built[name].params if not one.help] == []
