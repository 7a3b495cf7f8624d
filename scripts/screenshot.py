"""Makes the pictures of the reading room in docs/images: an answer and the viewer, on the demo archive."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from reticent.corpora import demo

QUESTION = "When was the new lighthouse on Gannet Point first lit?"
IMAGES = Path(__file__).parents[1] / "docs/images"


def photograph(address: str) -> None:
    """Ask the question in Chromium, and take pictures of the answer and of the viewer."""
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = chromium.new_page(viewport={"width": 1120, "height": 600}, device_scale_factor=1.5)
        page.set_default_timeout(300_000)
        page.goto(f"{address}/?lang=en")
        page.get_by_label("Your question").fill(QUESTION)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        if not page.locator("article .marked").count():
            sys.exit(f'"{QUESTION}" got no answer on a scan. Choose another question.')
        page.wait_for_selector(".scan[data-state=loaded]")
        page.screenshot(path=IMAGES / "reading-room.png", full_page=True)
        page.get_by_role("link", name="Read in context").first.click()
        page.wait_for_selector(".sheet[data-state=loaded]")
        page.mouse.move(0, 0)
        page.wait_for_timeout(1000)  # The scan fades in.
        page.screenshot(path=IMAGES / "viewer.png")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        archive, config = Path(scratch, "archive"), Path(scratch, "room.toml")
        demo.build_archive(archive).close()
        config.write_text('server.title = "Demo: fictional newspapers"')
        command = [sys.executable, "-m", "reticent", "serve", archive, "--port", "0", "--config", config]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                announced = next(line for line in server.stderr if line.startswith("Serving"))
                photograph(re.search(r"http://127\.0\.0\.1:\d+", announced)[0])
            finally:
                server.terminate()
    print(f"Wrote reading-room.png and viewer.png in {IMAGES}")


if __name__ == "__main__":
    main()
