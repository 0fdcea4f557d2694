// What the web page does in the browser alone. Each form, "audit" or "check", passes the values of its fields.
// Session storage outlasts a reload but not the tab, so a manuscript is not left behind in the browser.
window.ctrPage = {
  submitted: {},
  lastTab: sessionStorage.getItem("tab") ?? "audit", // Read now, because Gradio selects the first tab as it starts.

  start(form, values) {
    this.submitted[form] = JSON.stringify(values);
    this.compare(form, values);
    return '<div class="working"></div>';
  },

  compare(form, values) {
    document.body.toggleAttribute(`data-${form}-changed`, JSON.stringify(values) !== this.submitted[form]);
  },

  reveal(form) {
    requestAnimationFrame(() => document.getElementById(`${form}-output`)?.scrollIntoView());
  },

  keep(form, values) {
    sessionStorage.removeItem(form); // If the new text is too long to store, the old must not come back.
    sessionStorage.setItem(form, JSON.stringify(values));
  },

  restore(form, defaults) {
    return JSON.parse(sessionStorage.getItem(form)) ?? defaults;
  },

  keepTab(form) {
    sessionStorage.setItem("tab", form);
  },

  restoreTab() {
    return { __type__: "update", selected: this.lastTab };
  },
};
