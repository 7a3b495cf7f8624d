import re
import tomllib
from pathlib import Path

from reticent import Settings

PAGE = (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8")


def test_the_page_lists_every_setting_with_its_default():
    listed = {
        table: {
            name: tomllib.loads(f"value = {default}")["value"] if default else None
            for name, default in re.findall(r"(?m)^\| `(\w+)` \| (?:`(.+?)`|not set) \|", section)
        }
        for table, section in re.findall(r"(?ms)^## `\[(\w+)\]`$(.*?)(?=^## )", PAGE)
    }
    assert listed == Settings().model_dump(mode="json")
