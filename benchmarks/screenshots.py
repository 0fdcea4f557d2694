"""Takes the pictures of the web page and the audit's report, on the fictional paper. Needs chromium on PATH."""

import argparse
import io
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page, expect, sync_playwright

WIDTH = 960
PATIENCE_MILLISECONDS = 300_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="a checkpoint's folder or Hub name (default: the shipped model)")
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "docs", help="default: docs")
    arguments = parser.parse_args()
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        parser.error("chromium is not on PATH.")

    command = [sys.executable, "-m", "mgnet_ctr_app", "serve"]
    command += ["--model", arguments.model] if arguments.model else []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            if not (url := server.stdout.readline().strip()):
                sys.exit("The server did not start.")
            take_pictures(chromium, url, arguments.out)
        finally:
            server.terminate()


def take_pictures(chromium: str, url: str, folder: Path) -> None:
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=chromium, args=[only_loopback])
        page = browser.new_page(viewport={"width": WIDTH, "height": 600}, device_scale_factor=1.5)
        page.set_default_timeout(PATIENCE_MILLISECONDS)
        page.goto(url)
        page.get_by_role("button", name="Paste a fictional paper").click()
        expect(page.get_by_label("Or paste its text")).not_to_be_empty(timeout=PATIENCE_MILLISECONDS)
        page.get_by_role("button", name="Audit", exact=True).click()
        save(page, folder / "page.png", page.locator(".conflict").first)

        with page.expect_download() as download:
            page.get_by_role("button", name="Download HTML").click()
        report = Path(download.value.path()).read_text(encoding="utf-8")
        page.goto("about:blank")
        page.set_content(report)
        save(page, folder / "report.png", page.locator("#harms .card"))


def save(page: Page, path: Path, last: Locator) -> None:
    """Saves the page down to `last`, in 256 colours, which makes the file several times smaller."""
    height = last.evaluate("node => node.getBoundingClientRect().bottom + scrollY")
    picture = page.screenshot(
        full_page=True, animations="disabled", clip={"x": 0, "y": 0, "width": WIDTH, "height": height + 10}
    )
    colours = Image.open(io.BytesIO(picture)).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
    path.parent.mkdir(parents=True, exist_ok=True)
    colours.save(path, optimize=True)
    print(f"Wrote {path} ({path.stat().st_size // 1000} kB)")


if __name__ == "__main__":
    main()
