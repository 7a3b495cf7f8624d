"""A hook for MkDocs that fills docs/commands.md with the help of every command."""

import html
import inspect

from typer.main import get_command

from reticent.cli.main import build


def on_page_markdown(markdown, page, **_):
    if page.file.src_uri != "commands.md":
        return markdown
    commands = get_command(build()).commands
    return "\n\n".join([markdown, *(section(name, commands[name]) for name in sorted(commands))])


def section(name, command):
    """Describe one command, with a table of its arguments and options."""
    lines = [f"## {name}", "", inspect.cleandoc(command.help), "", "| Argument | Meaning |", "|---|---|"]
    for one in command.params:
        if one.param_type_name == "argument":
            typed = one.metavar or one.name.upper()
        else:
            value = "" if one.is_flag else one.metavar or one.name.upper()
            typed = f"{', '.join(one.opts + one.secondary_opts)} {value}".strip()
        default = f" The default is `{one.default}`." if one.default and one.default is not True else ""
        cells = f"<code>{html.escape(typed)}</code>", html.escape(one.help or "") + default
        lines.append("| " + " | ".join(cell.replace("|", "&#124;") for cell in cells) + " |")
    return "\n".join(lines)
