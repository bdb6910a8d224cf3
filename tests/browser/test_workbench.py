"""From an uploaded file to the same numbers in code."""

import re

import numpy as np
from playwright.sync_api import expect

from tools.browser import PANEL, run_cell


def test_upload_tune_test_and_repeat(lab):
    rng = np.random.default_rng(0)
    rows = [
        f"{x:.2f};{k};{x**2 + 5 * (k == 'Süd') + rng.normal():.2f}"
        for x, k in zip(rng.uniform(0, 9, 80), ["Nord", "Süd"] * 40)
    ]
    text = "\r\n".join(["Meine Daten", "Fläche <m²>;Lage;Preis $ ($)", *rows, "1,00;Nord;"]).replace(".", ",")
    with lab.open(lab.write("import lecturekit as lk\nbench = lk.workbench()", "")) as page:
        run_cell(page, 0)
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Upload a table").click()
        chooser.value.set_files({"name": "meine daten.csv", "mimeType": "text/csv", "buffer": text.encode("cp1252")})
        expect(page.get_by_text("1 left out for a missing value (Preis $ ($) in 1)")).to_be_visible(timeout=20_000)
        page.get_by_label("inputs").select_option(["Fläche <m²>", "Lage"])
        page.get_by_label("basis").select_option("polynomial")
        page.get_by_label("penalty").select_option("ridge")
        model = page.get_by_text(re.compile("Model: polynomial .* ridge"))
        expect(model).to_be_visible(timeout=20_000)
        expect(page.get_by_text("Lage = ")).to_be_visible()
        page.get_by_role("button", name="Reveal the test score").click()
        score = page.get_by_text("That was look 1.").inner_text().split(". That")[0]

        page.get_by_role("tab", name="Predict").click()
        page.get_by_role("spinbutton").fill("99")
        page.keyboard.press("Enter")
        expect(page.get_by_text("This is extrapolation: Fläche <m²> is outside")).to_be_visible()
        page.get_by_role("tab", name="Show the code").click()
        code = page.locator(".widget-html pre").inner_text()
        page.evaluate(f"code => {PANEL}.content.widgets[1].model.sharedModel.setSource(code)", code)
        summary = model.inner_text().removeprefix("Model: ").split(". Always")[0]
        run_cell(page, 1)
        expect(page.locator(".jp-Cell").nth(1)).to_contain_text(summary)
        expect(page.locator(".jp-Cell").nth(1)).to_contain_text(score)
