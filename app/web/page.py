"""The Gradio page: one tab that audits a paper, and one that checks statements."""

import json
from collections.abc import Callable
from html import escape
from importlib.resources import files
from typing import Any

import gradio as gr
from fastapi import FastAPI

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.trial import SECTIONS
from mgnet_ctr_app.printable import printable
from mgnet_ctr_app.sources import EXAMPLE_PAPER
from mgnet_ctr_app.web.form_handler import AUDIT_DOWNLOADS, CHECK_DOWNLOADS, SENTENCES, TEXT_KINDS, FormHandler, Reply
from mgnet_ctr_app.web.guards import REFUSE_WEB_ADDRESSES

MAX_UPLOAD = "50mb"
REQUESTS_AT_ONCE = 8
_ANY_SECTION = "Any"
_OUT_OF_DATE = '<div class="out-of-date" role="status"><b>Out of date.</b> The form was changed after this run.</div>'
_ASSETS = files("mgnet_ctr_app") / "templates"


def mount_page(app: FastAPI, handler: FormHandler) -> None:
    # Even options that match Gradio's defaults are set, because environment variables can change the defaults.
    gr.mount_gradio_app(
        app,
        _build_page(handler),
        path="/",
        ssr_mode=False,
        mcp_server=False,
        run_history=False,
        enable_monitoring=False,
        show_error=False,
        max_file_size=MAX_UPLOAD,
        app_kwargs={"dependencies": [REFUSE_WEB_ADDRESSES]},
        theme=gr.themes.Default(primary_hue="blue", font=["system-ui", "sans-serif"], font_mono=["monospace"]),
        css="\n".join((_ASSETS / name).read_text(encoding="utf-8") for name in ("report.css", "audit.css", "page.css")),
        head=f"<script>{(_ASSETS / 'page.js').read_text(encoding='utf-8')}</script>",
        footer_links=[],
    )


def _build_page(handler: FormHandler) -> gr.Blocks:
    privacy = "Your text stays on the server's machine; only NCT ids go to the registry."
    if handler.check.options().reader:
        privacy = "Doubtful claims are sent to the reader model that this server was started with."
    with gr.Blocks(title="mgnet-ctr", analytics_enabled=False) as page:
        gr.Markdown(f"# Check a paper against its trial's record\n{privacy} Not for clinical decisions.")
        with gr.Tabs() as tabs:
            with gr.Tab("Audit a paper", id="audit") as audit_tab:
                _audit_form(page, handler)
            with gr.Tab("Check statements", id="check") as check_tab:
                _check_form(page, handler)
        for tab in (audit_tab, check_tab):
            tab.select(None, js=f"() => ctrPage.keepTab('{tab.id}')")
        page.load(None, None, tabs, js="() => ctrPage.restoreTab()")
    return page


def _audit_form(page: gr.Blocks, handler: FormHandler) -> None:
    def audit(
        upload: str | None,
        text: str | None,
        name: str | None,
        record: str | None,
        progress: gr.Progress = gr.Progress(),  # noqa: B008 (Gradio finds its tracker by this default.)
    ) -> list[Any]:
        def show_progress(done: int, total: int) -> None:
            progress(done / max(total, 1), desc=f"Checked {done} of {total} sentences")

        return _outputs(
            handler,
            AUDIT_DOWNLOADS,
            lambda: handler.audit(upload, text or "", handler.trial(name, record), show_progress),
        )

    with gr.Row(equal_height=True):
        upload = gr.File(label="The paper: PDF, DOCX, XML, HTML or text", height=210, scale=2)
        text = gr.Textbox(label="Or paste its text", lines=7, max_lines=7, scale=3, autoscroll=False)
    name = gr.Textbox(
        label="The paper's trial", max_lines=1, placeholder="Optional: by default, the NCT id in the paper"
    )
    with gr.Accordion("Or upload the trial's record", open=False):
        record = gr.File(label="JSON, XML or a protocol", height=170)
    with gr.Row():
        example = gr.Button("Paste a fictional paper", scale=2)
        button = gr.Button("Audit", variant="primary", scale=3)
    fields = [upload, text, name, record]
    example_values = [None, EXAMPLE_PAPER.read_text(encoding="utf-8"), "", None]
    example.click(None, None, fields, js=f"() => {json.dumps(example_values)}")
    _add_results(page, "audit", button, audit, fields, AUDIT_DOWNLOADS)


def _check_form(page: gr.Blocks, handler: FormHandler) -> None:
    def check(
        name: str, upload: str | None, second_name: str, second_upload: str | None, section: str, text: str, kind: str
    ) -> list[Any]:
        def reply() -> Reply:
            trials = handler.trial(name, upload), handler.trial(second_name, second_upload)
            return handler.check_text(*trials, "" if section == _ANY_SECTION else section, text or "", kind)

        return _outputs(handler, CHECK_DOWNLOADS, reply)

    with gr.Row():
        with gr.Column(scale=2):
            primary = _trial_fields("Trial")
            with gr.Accordion("Compare with a second trial", open=False):
                secondary = _trial_fields("Second trial")
            section = gr.Dropdown([_ANY_SECTION, *SECTIONS], value=_ANY_SECTION, label="Section")
        with gr.Column(scale=3):
            text = gr.Textbox(label="Statements", lines=11, max_lines=11, placeholder="Pregnant women could take part.")
            kind = gr.Radio(TEXT_KINDS, value=SENTENCES, label="The text is")
            button = gr.Button("Check", variant="primary")
    _add_results(page, "check", button, check, [*primary, *secondary, section, text, kind], CHECK_DOWNLOADS)


def _trial_fields(label: str) -> tuple[gr.Textbox, gr.File]:
    return (
        gr.Textbox(label=label, max_lines=1, placeholder="NCT01234567, or: example"),
        gr.File(label="Or upload its record (JSON, XML or text)", height=170),
    )


def _add_results(
    page: gr.Blocks,
    form: str,
    button: gr.Button,
    respond: Callable[..., list[Any]],
    fields: list[Any],
    endings: tuple[str, ...],
) -> None:
    """Adds a form's results and downloads below it, and connects the form to `respond` and to page.js."""
    with gr.Column(elem_id=f"{form}-output", elem_classes="ctr-output"):
        gr.HTML(_OUT_OF_DATE, padding=False, elem_classes="ctr-staleness")
        with gr.Row(elem_classes="ctr-downloads"):
            downloads = [gr.DownloadButton(f"Download {ending[1:].upper()}", size="md") for ending in endings]
        results = gr.HTML(elem_id=f"{form}-results", apply_default_css=False, js_on_load=None, padding=False)

    button.click(None, fields, results, js=f"(...values) => ctrPage.start('{form}', values)")
    button.click(
        respond,
        fields,
        [results, *downloads],
        api_name=form,
        concurrency_limit=REQUESTS_AT_ONCE,
        concurrency_id="model",
        show_progress_on=results,
    )
    results.change(None, js=f"() => ctrPage.reveal('{form}')")
    changes = [field.change for field in fields]
    gr.on(changes, None, fields, js=f"(...values) => ctrPage.compare('{form}', values)")
    typed = [field for field in fields if not isinstance(field, gr.File)]
    gr.on(changes, None, typed, js=f"(...values) => ctrPage.keep('{form}', values)")
    page.load(None, typed, typed, js=f"(...values) => ctrPage.restore('{form}', values)")


def _outputs(handler: FormHandler, endings: tuple[str, ...], make_reply: Callable[[], Reply]) -> list[Any]:
    """Runs `make_reply` and returns the form's outputs: the HTML of the results or the error, then the downloads."""
    try:
        reply = make_reply()
    except (InputError, OSError) as error:
        # Not gr.Error, which would show the user's text as HTML.
        refusal = f'<div class="refusal" role="alert">{escape(printable(handler.explain(error)))}</div>'
        return [refusal, *(None for _ in endings)]
    return [reply.html, *map(str, reply.downloads)]
