"""The page and Python after a reload, a stall or a crash, in a real JupyterLab."""

from playwright.sync_api import expect

SMALL = "cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9])"
# Blocks the page for longer than anywidget waits, just as it starts to load the widgets' modules. The first module
# waits for the end of that, since it could otherwise load before the block begins.
STALL = """
const create = URL.createObjectURL;
URL.createObjectURL = (blob) => {
    if (blob.type !== "text/javascript" || !sessionStorage.stall) return create(blob);
    sessionStorage.removeItem("stall");
    window.stall = new Promise((resolve) => setTimeout(() => {
        for (const end = Date.now() + 2500; Date.now() < end;);
        setTimeout(resolve, 100);
    }));
    return create(new Blob(["await window.stall;", blob], { type: blob.type }));
};
"""


def test_six_explorers_follow_python_after_a_reload_that_stalls(notebook):
    notebook.show(f"six = [cl.explore({SMALL}) for _ in range(6)]\ndisplay(*six)")
    notebook.page.add_init_script(STALL)
    notebook.page.evaluate("sessionStorage.stall = 'yes'")
    notebook.reload()
    six = [notebook.explorer_in(notebook.output, nth) for nth in range(6)]
    assert "Failed to initialize model" in str(notebook.page.page_errors())  # anywidget did give up.
    notebook.python(after="for w in six: w.threshold = 0.7654321")
    for shown in six:
        expect(shown.box).to_have_value("0.7654321")
    six[0].type(0.3)
    notebook.wait_until("six[0].threshold", 0.3)
    expect(notebook.output.get_by_role("status").filter(has_text="Python")).to_have_count(0)


def test_after_a_reload_running_the_cell_again_frees_its_explorers(notebook):
    notebook.show(f"import gc, weakref\nw = cl.explore({SMALL})\nold = weakref.ref(w)\ndisplay(w)\ndel w")
    notebook.reload()
    notebook.explorer_in(notebook.output)
    notebook.run("pass")
    assert notebook.python("old() is None", after="gc.collect()")


def test_the_page_catches_up_with_a_change_that_it_missed(notebook):
    # The lock keeps the change from being sent, as if its message had been lost while the page was loading.
    code = f"w = cl.explore({SMALL})\nwith w._lock_property(threshold=0.7): w.threshold = 0.7\nw"
    expect(notebook.show(code).box).to_have_value("0.7")


def test_the_page_says_so_for_as_long_as_python_does_not_answer(notebook):
    block = "def block(change):\n    while not os.path.exists('go'): time.sleep(0.05)"
    shown = notebook.show(f"import os\n{block}\nw = cl.explore({SMALL})\nw.observe(block, 'selection')\nw")
    notice = shown.root.get_by_role("status").filter(has_text="Python is not answering")
    try:
        shown.cell(1, 1).click()
        expect(notice).to_be_visible()
    finally:
        (notebook.folder / "go").touch()
    expect(notice).to_have_count(0)


def test_the_page_says_so_when_the_kernel_crashes(notebook):
    shown = notebook.show(f"cl.explore({SMALL})")
    crash = "{code: 'import os; os._exit(1)'}"
    notebook.page.evaluate(f"void jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute({crash})")
    expect(shown.root.get_by_role("status", include_hidden=True)).to_contain_text("Disconnected from Python")
