"""The Gradio page's layout, and the settings that keep it private."""

from html import escape
from typing import Any

import gradio as gr

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.trial import SECTIONS
from mgnet_ctr_app.display.report import report_style
from mgnet_ctr_app.printable import printable
from mgnet_ctr_app.web.desk import DOWNLOADS, Desk
from mgnet_ctr_app.web.guards import guards

MAX_UPLOAD = "50mb"
VISITORS_AT_ONCE = 8
_LINES, _SUMMARY = "One statement a line", "A summary"
_ANY_SECTION = "Any"
_STYLE = """
.gradio-container .app { max-width: 1000px !important; }
#results .html-container { padding: 0; }
#results .ctr-report { max-width: none; }
.refusal { padding: 12px 16px; border-radius: 8px; background: #fde6e3; color: #8f1c13; overflow-wrap: anywhere; }
.dark .ctr-report b, .dark .ctr-report h1, .dark .ctr-report h3 { color: inherit; }
"""


def launch_page(desk: Desk, port: int | None) -> gr.Blocks:
    page = _build_page(desk)
    # Each of these is given, even where it is Gradio's default, because the environment could change that.
    page.launch(
        server_name="127.0.0.1",
        server_port=port,
        share=False,
        ssr_mode=False,
        mcp_server=False,
        run_history=False,
        enable_monitoring=False,
        max_file_size=MAX_UPLOAD,
        app_kwargs=guards(),
        theme=gr.themes.Default(primary_hue="blue", font=["system-ui", "sans-serif"], font_mono=["monospace"]),
        css=report_style() + _STYLE,
        footer_links=[],
        prevent_thread_lock=True,
        quiet=True,
    )
    return page


def _build_page(desk: Desk) -> gr.Blocks:
    def respond(
        name: str, upload: str | None, second_name: str, second_upload: str | None, section: str, text: str, form: str
    ) -> list[Any]:
        try:
            trials = desk.trial(name, upload), desk.trial(second_name, second_upload)
            reply = desk.answer(*trials, "" if section == _ANY_SECTION else section, text or "", form == _SUMMARY)
        except (InputError, OSError) as error:
            # Not gr.Error, which would show the visitor's text as HTML.
            refusal = f'<div class="refusal" role="alert">{escape(printable(error))}</div>'
            return [refusal, *(gr.DownloadButton(value=None, visible=False) for _ in DOWNLOADS)]
        return [reply.html, *(gr.DownloadButton(value=str(path), visible=True) for path in reply.downloads)]

    with gr.Blocks(title="mgnet-ctr", analytics_enabled=False) as page:
        gr.Markdown(
            "# Check statements against a clinical trial\n"
            "Statements stay on this machine; only NCT ids go to the registry. Not for clinical decisions."
        )
        with gr.Row():
            with gr.Column(scale=2):
                primary = _trial_inputs("Trial")
                with gr.Accordion("Compare with a second trial", open=False):
                    secondary = _trial_inputs("Second trial")
                section = gr.Dropdown([_ANY_SECTION, *SECTIONS], value=_ANY_SECTION, label="Section")
            with gr.Column(scale=3):
                text = gr.Textbox(label="Statements", lines=12, placeholder="Pregnant women could take part.")
                form = gr.Radio([_LINES, _SUMMARY], value=_LINES, label="The text is")
                button = gr.Button("Check", variant="primary")
        with gr.Row():
            downloads = [
                gr.DownloadButton(f"Download {end[1:].upper()}", size="md", visible=False) for end in DOWNLOADS
            ]
        results = gr.HTML(elem_id="results", apply_default_css=False, js_on_load=None, padding=False)
        button.click(
            respond,
            [*primary, *secondary, section, text, form],
            [results, *downloads],
            api_name="check",
            concurrency_limit=VISITORS_AT_ONCE,
            show_progress_on=text,
        )
    return page


def _trial_inputs(label: str) -> tuple[gr.Textbox, gr.File]:
    return (
        gr.Textbox(label=label, max_lines=1, placeholder="NCT01234567, or: example"),
        gr.File(label="Or upload its record (JSON, XML or text)", height=170),
    )
